// Scores enrollment's cut-outs against true boxes.
//
//   ventral-bench-cut-outs VIDEO_FOLDER BOXES_JSON [SHEET_FOLDER]
//
// The JSON maps each video's name, without extension, to one [x, y, width, height] per frame.

#include <array>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/core/utility.hpp>
#include <string>

#include "core/base/error.h"
#include "core/base/geometry/overlap.h"
#include "core/base/numeric/quantile.h"
#include "core/enrollment/enrollment.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"
#include "core/media/image.h"
#include "core/media/input.h"

namespace ventral {
namespace {

constexpr double kGoodOverlap = 0.8;

// Prints a line about the video, and returns its views' median overlap with the true boxes.
double ScoreVideo(const std::filesystem::path& video, const nlohmann::json& true_boxes,
                  const std::filesystem::path& sheets) {
  const std::clock_t start = std::clock();
  const Enrollment enrollment = CutOutViews({{video, std::nullopt}});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  std::vector<double> overlaps;
  for (const ChosenView& view : enrollment.views) {
    const auto [x, y, width, height] = true_boxes.at(view.frame).get<std::array<int, 4>>();
    overlaps.push_back(Overlap(view.box, cv::Rect(x, y, width, height)));
  }
  const std::string turn =
      enrollment.turn_seen_degrees ? std::to_string(cvRound(*enrollment.turn_seen_degrees)) : "-";
  std::printf("%-16s %10.3f %9.3f %5zu %7s %7.2f\n", video.stem().c_str(), Median(overlaps),
              std::ranges::min(overlaps), overlaps.size(), turn.c_str(), seconds);
  if (!sheets.empty()) {
    WriteImage(sheets / video.filename().replace_extension(".jpg"),
               DrawContactSheet(enrollment.views));
  }
  return Median(overlaps);
}

void ScoreFolder(const std::filesystem::path& folder, const std::filesystem::path& boxes,
                 const std::filesystem::path& sheets) {
  std::ifstream file(boxes);
  if (!file) throw Error(Error::Code::kNotFound, "cannot open " + boxes.string());
  const nlohmann::json truth = nlohmann::json::parse(file);
  const std::vector<std::filesystem::path> videos = ListMedia(folder);
  std::printf("%-16s %10s %9s %5s %7s %7s\n", "video", "median IoU", "worst IoU", "views",
              "degrees", "CPU s");
  int good = 0;
  for (const std::filesystem::path& video : videos) {
    try {
      if (ScoreVideo(video, truth.at(video.stem().string()), sheets) >= kGoodOverlap) ++good;
    } catch (const Error& error) {
      std::printf("%s\n", error.what());
    }
  }
  std::printf("%d of %zu videos reach a median IoU of %.1f\n", good, videos.size(), kGoodOverlap);
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) {
    std::fprintf(stderr, "usage: %s VIDEO_FOLDER BOXES_JSON [SHEET_FOLDER]\n", argv[0]);
    return 2;
  }
  cv::setNumThreads(0);
  ventral::ScoreFolder(argv[1], argv[2], argc == 4 ? argv[3] : "");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
