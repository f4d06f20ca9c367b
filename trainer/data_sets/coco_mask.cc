#include "trainer/data_sets/coco_mask.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/geometry/cut_out.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

constexpr double kMostMaskSide = 2 * kMaxViewSide;
constexpr double kMostFilled = 0.99;  // Tools that know only boxes write each as a polygon too.

[[noreturn]] void RefuseMask(const std::string& why) {
  throw Error(Error::Code::kInvalidArgument, "segmentation " + why);
}

void DrawPolygons(const nlohmann::json& polygons, cv::Rect box, cv::Mat& mask) {
  constexpr int kFractionBits = 4;
  constexpr double kFurthest = 1e5;
  const auto place = [&](double value, int start, int length, int side) {
    return cvRound(std::clamp((value - start) * side / length - 0.5, -kFurthest, kFurthest) *
                   (1 << kFractionBits));
  };
  for (const nlohmann::json& polygon : polygons) {
    const auto numbers = polygon.get<std::vector<double>>();
    if (numbers.size() % 2 != 0) RefuseMask("has a polygon with an odd count of numbers");
    std::vector<cv::Point> corners;
    for (size_t i = 0; i < numbers.size(); i += 2) {
      corners.emplace_back(place(numbers[i], box.x, box.width, mask.cols),
                           place(numbers[i + 1], box.y, box.height, mask.rows));
    }
    if (!corners.empty()) cv::fillPoly(mask, corners, 255, cv::LINE_8, kFractionBits);
  }
}

// Five bits a character, low ones first, with a sign. From the fourth on, each count is given as
// its difference from the one before the last.
std::vector<int64_t> UnpackCounts(const std::string& text) {
  constexpr int kMostBits = 35;
  std::vector<int64_t> counts;
  int64_t count = 0;
  int bits = 0;
  for (const char character : text) {
    const int64_t part = character - '0';
    if (part < 0 || part >= 64 || bits >= kMostBits) RefuseMask("has damaged run lengths");
    count |= (part & 31) << bits;
    bits += 5;
    if ((part & 32) != 0) continue;
    if ((part & 16) != 0) count -= int64_t{1} << bits;
    counts.push_back(count + (counts.size() > 2 ? counts[counts.size() - 2] : 0));
    count = bits = 0;
  }
  return counts;
}

// The runs go down the image's columns, and start off the object.
void DrawRuns(const nlohmann::json& runs, cv::Rect box, cv::Mat1b mask) {
  const auto [height, width] = runs.at("size").get<std::pair<int, int>>();
  const nlohmann::json& counts = runs.at("counts");
  std::vector<int64_t> ends =
      counts.is_string() ? UnpackCounts(counts) : counts.get<std::vector<int64_t>>();
  int64_t left = int64_t{height} * width;
  for (int64_t& end : ends) {
    if (end < 0 || end > left) RefuseMask("has run lengths that do not fit its size");
    left -= end;
    end = int64_t{height} * width - left;
  }
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) {
      const cv::Point at(box.x + cvFloor((x + 0.5) * box.width / mask.cols),
                         box.y + cvFloor((y + 0.5) * box.height / mask.rows));
      const auto run = std::ranges::upper_bound(ends, int64_t{at.x} * height + at.y);
      if (at.inside({0, 0, width, height}) && run != ends.end() && (run - ends.begin()) % 2 == 1)
        mask(y, x) = 255;
    }
  }
}

}  // namespace

cv::Mat DrawCocoMask(const nlohmann::json& segmentation, cv::Rect box) {
  if (segmentation.empty()) return {};
  const double scale = std::min(1.0, kMostMaskSide / std::max(box.width, box.height));
  cv::Mat mask = cv::Mat::zeros(cvCeil(box.height * scale), cvCeil(box.width * scale), CV_8UC1);
  segmentation.is_object() ? DrawRuns(segmentation, box, mask)
                           : DrawPolygons(segmentation, box, mask);
  const double filled = Coverage(mask);
  return filled > 0 && filled <= kMostFilled ? mask : cv::Mat();
}

}  // namespace ventral
