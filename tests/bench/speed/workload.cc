#include "tests/bench/speed/workload.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/media/video/video_writer.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/views/known_object.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

constexpr int kViews = 36;  // What an enrollment keeps by default.
constexpr int kFewViews = 8;
constexpr int kPeerViews = 18;
constexpr int kGeneratedFrames = 300;
constexpr int kSolidsInFrames = 50;
const cv::Size kFrameSize(640, 480);

std::string GenerateFrame(int number) {
  cv::RNG random(number + 1);
  return EncodeJpeg(ComposeScene({.solid = static_cast<uint64_t>(number % kSolidsInFrames),
                                  .turn_degrees = random.uniform(0.F, 360.F),
                                  .size = random.uniform(130, 260),
                                  .center = {random.uniform(140, 500), random.uniform(140, 340)},
                                  .frame = kFrameSize,
                                  .backdrop = static_cast<uint64_t>(number)})
                        .bgr);
}

}  // namespace

Workload::Workload(std::filesystem::path folder,
                   const std::optional<std::filesystem::path>& turntable)
    : folder_(std::move(folder)), turntable_(turntable) {
  std::filesystem::create_directories(folder_);
  if (turntable) {
    for (const auto& file : ListMedia(*turntable / "test")) frames_.push_back(ReadFile(file));
    cv::RNG random(1);  // So that any first few hold all kinds of scene.
    for (int i = 1; i < std::ssize(frames_); ++i) std::swap(frames_[i], frames_[random(i + 1)]);
  } else {
    for (int i = 0; i < kGeneratedFrames; ++i) frames_.push_back(GenerateFrame(i));
  }
  WriteForPeers();
}

std::string Workload::Gallery(int objects) const {
  std::string path =
      folder_ / fmt::format("{}-{}.db", turntable_ ? "turntable" : "generated", objects);
  if (std::filesystem::exists(path)) return path;
  fmt::print(stderr, "Making a gallery of {} objects, once...\n", objects);
  const std::string partial = path + ".partial";
  std::filesystem::remove(partial);
  if (objects > kUsualObjects) {
    std::filesystem::copy_file(Gallery(kUsualObjects), partial);
  } else if (turntable_) {
    // One at a time, since all would outlast the wait for a program.
    for (const auto& video : ListMedia(*turntable_ / "enroll")) {
      const Outcome outcome =
          RunToEnd({"ventral-trainer", "enroll", "--gallery", partial, video.stem(), video});
      if (outcome.status != 0) throw Error(Error::Code::kInternal, outcome.err);
    }
  }
  {
    const auto gallery = OpenGallery(partial);
    const int present = std::ssize(gallery->List().objects);
    const int first = objects > kUsualObjects ? kUsualObjects : 0;
    tbb::parallel_for(first, first + objects - present, [&](int solid) {
      Addition addition = TurnOfSolid(fmt::format("solid-{}", solid), solid,
                                      objects == kMostObjects ? kFewViews : kViews);
      addition.model_hash = ShippedModel()->hash();
      for (auto& view : addition.views)
        view.features = DescribeView(*ShippedModel(), DecodeView(view.stored));
      gallery->Add(addition);
    });
  }
  std::filesystem::rename(partial, path);
  LoadIndex(*OpenGallery(path), ShippedModel());
  return path;
}

std::vector<std::string> Workload::Resized(cv::Size size, int count) const {
  std::vector<std::string> resized(count);
  for (int i = 0; i < count; ++i) {
    cv::Mat bgr;
    cv::resize(DecodeImage(frames_[i]).bgr, bgr, size, 0, 0, cv::INTER_CUBIC);
    resized[i] = EncodeJpeg(bgr);
  }
  return resized;
}

std::vector<std::string> Workload::CloseUps() {
  std::vector<std::string> pictures(kGeneratedFrames);
  for (uint64_t i = 0; i < pictures.size(); ++i) {
    pictures[i] =
        EncodeJpeg(ComposeScene({i % kSolidsInFrames, 7.0F * i, 122, {64, 64}, {128, 128}, i}).bgr);
  }
  return pictures;
}

std::filesystem::path Workload::TenSecondVideo() const {
  std::filesystem::path path = folder_ / "turn.mp4";
  if (!std::filesystem::exists(path)) WriteTurnVideo(path, kManyObjects, 300, kFrameSize);
  return path;
}

std::filesystem::path Workload::StillCamera(int number) const {
  constexpr int kFrames = 6 * kCameraRate;
  constexpr double kNoiseLevels = 2;
  std::filesystem::path path = folder_ / fmt::format("camera-{}.mp4", number);
  if (std::filesystem::exists(path)) return path;
  const cv::Mat room = DecodeImage(frames_.at(number)).bgr;
  const cv::Mat passing = DecodeImage(frames_.at(frames_.size() - 1 - number)).bgr;
  const cv::Size tenth(202, 152);
  const cv::Size spare = kFrameSize - tenth;
  cv::RNG random(number + 1);
  const cv::Point window(random(spare.width), random(spare.height));
  cv::Mat noise(kFrameSize, CV_16SC3);
  VideoWriter video(path, kFrameSize, kCameraRate);
  for (int i = 0; i < kFrames; ++i) {
    cv::Mat frame = room.clone();
    passing({cv::Point(spare) * i / kFrames, tenth}).copyTo(frame({window, tenth}));
    random.fill(noise, cv::RNG::NORMAL, 0, kNoiseLevels);
    cv::add(frame, noise, frame, cv::noArray(), CV_8U);
    video.Write(frame);
  }
  video.Finish();
  return path;
}

void Workload::WriteForPeers() const {
  for (const char* name : {"frames", "views"}) {
    std::filesystem::remove_all(folder_ / name);
    std::filesystem::create_directory(folder_ / name);
  }
  for (size_t i = 0; i < frames_.size(); ++i)
    WriteFile(folder_ / fmt::format("frames/{:03}.jpg", i), frames_[i]);
  const auto gallery = OpenGallery(Gallery(kUsualObjects));
  for (const ObjectEntry& object : gallery->List().objects) {
    for (size_t i = 0; i < kPeerViews; ++i) {
      const StoredView view =
          gallery->ReadView(object.views[i * object.views.size() / kPeerViews].id).value();
      const std::filesystem::path name = folder_ / fmt::format("views/{}__{}", object.label, i);
      WriteFile(name.string() + ".jpg", view.pixels_jpeg);
      WriteFile(name.string() + ".png", view.mask_png);
    }
  }
}

}  // namespace ventral::testing
