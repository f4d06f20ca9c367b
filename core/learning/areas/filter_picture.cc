#include "core/learning/areas/filter_picture.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>

#include "core/learning/synthesis/clips.h"

namespace ventral {
namespace {

constexpr int kTilePixels = 48;
constexpr int kTilesPerRow = 16;
constexpr int kPictureClips = 1500;
constexpr int kBestPatches = 24;
const cv::Scalar kPaper = cv::Scalar::all(255);

cv::Mat DrawPanel(const std::string& title, const std::vector<cv::Mat>& tiles, int interpolation) {
  constexpr int kPitch = kTilePixels + 2;
  constexpr int kTitleHeight = 30;
  const int rows = static_cast<int>(tiles.size()) / kTilesPerRow;
  cv::Mat panel(kTitleHeight + rows * kPitch, kTilesPerRow * kPitch, CV_8UC3, kPaper);
  cv::putText(panel, title, {2, 21}, cv::FONT_HERSHEY_SIMPLEX, 0.55, {}, 1, cv::LINE_AA);
  for (int i = 0; i < std::ssize(tiles); ++i) {
    cv::Mat place =
        panel(cv::Rect(i % kTilesPerRow * kPitch + 1, kTitleHeight + i / kTilesPerRow * kPitch,
                       kTilePixels, kTilePixels));
    cv::resize(tiles[i], place, place.size(), 0, 0, interpolation);
  }
  return panel;
}

std::vector<cv::Mat> V1Tiles() {
  DenseWeights bank = V1Filters();
  std::vector<cv::Mat> tiles(bank.outputs());
  for (size_t i = 0; i < tiles.size(); ++i) {
    cv::Mat(kV1FilterSide, kV1FilterSide, CV_8S, &bank.weights[i * bank.inputs])
        .convertTo(tiles[i], CV_8U, 2, 128);
    cv::cvtColor(tiles[i], tiles[i], cv::COLOR_GRAY2BGR);
  }
  return tiles;
}

// `side` is about the area's receptive field in pixels.
std::vector<cv::Mat> PreferredPatches(const std::vector<Clip>& clips,
                                      const std::vector<Activity>& activity,
                                      Sheet<uint8_t> Activity::*area, int side) {
  std::vector<cv::Mat> tiles;
  for (int neuron = 0; neuron < (activity[0].*area).neurons(); ++neuron) {
    std::vector<std::tuple<int, size_t, int, int>> found;  // Response, clip, x, y.
    for (size_t clip = 0; clip < clips.size(); ++clip) {
      const Sheet<uint8_t>& sheet = activity[clip].*area;
      found.emplace_back();
      for (int y = 2; y < sheet.height() - 2; ++y) {
        for (int x = 2; x < sheet.width() - 2; ++x) {
          found.back() = std::max(found.back(), {sheet.At(x, y)[neuron], clip, x, y});
        }
      }
    }
    std::ranges::sort(found, std::greater());
    cv::Mat sum(side, side, CV_32FC3, cv::Scalar());
    for (const auto& [response, clip, x, y] : std::span(found).first(kBestPatches)) {
      const int inset = (side - kCellPixels) / 2;
      cv::accumulate(clips[clip][0]({x * kCellPixels - inset, y * kCellPixels - inset, side, side}),
                     sum);
    }
    constexpr double kContrast = 1.5;
    sum.convertTo(tiles.emplace_back(), CV_8U, kContrast / kBestPatches, -30);
  }
  return tiles;
}

}  // namespace

cv::Mat DrawFilters(const CortexWeights& weights) {
  const std::vector<Clip> clips = FilmClips({}, kPictureClips, 0, [](std::string_view, double) {});
  const Cortex cortex(weights);
  std::vector<Activity> activity;
  activity.reserve(clips.size());
  for (const Clip& clip : clips) activity.push_back(cortex.Respond(clip[0]));
  cv::Mat picture;
  cv::vconcat(
      std::vector{
          DrawPanel("V1: even and odd filters, 8 x 8 pixels", V1Tiles(), cv::INTER_NEAREST),
          DrawPanel("V2: what excites each neuron most, 20 x 20 pixels",
                    PreferredPatches(clips, activity, &Activity::v2, 20), cv::INTER_LINEAR),
          DrawPanel("V4: the same, 36 x 36 pixels",
                    PreferredPatches(clips, activity, &Activity::v4, 36), cv::INTER_LINEAR)},
      picture);
  return picture;
}

}  // namespace ventral
