#include "trainer/evaluation/thumbnail.h"

#include <openssl/evp.h>

#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/media/image.h"

namespace ventral {
namespace {

constexpr int kThumbnailSide = 200;    // Pixels.
constexpr double kContextShare = 0.3;  // Of the box's longest side, shown on each side of it.
constexpr int kThumbnailQuality = 80;  // About 10 KB each.

std::string Base64(const std::string& bytes) {
  std::vector<uint8_t> text((bytes.size() + 2) / 3 * 4 + 1);
  const int length = EVP_EncodeBlock(text.data(), reinterpret_cast<const uint8_t*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + length};
}

}  // namespace

std::string InlineThumbnail(const std::filesystem::path& file, const cv::Rect& box) {
  const cv::Mat picture = ReadImage(file).Flat();
  const cv::Rect whole({}, picture.size());
  const cv::Rect inside = box & whole;
  const int margin = cvRound(kContextShare * std::max(inside.width, inside.height));
  const cv::Point reach(margin, margin);
  const cv::Rect part =
      inside.empty() ? whole : cv::Rect(inside.tl() - reach, inside.br() + reach) & whole;

  const double scale = 1.0 * kThumbnailSide / std::max(part.width, part.height);
  cv::Mat small;
  cv::resize(picture(part), small, {cvCeil(part.width * scale), cvCeil(part.height * scale)}, 0, 0,
             scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  if (!inside.empty()) {
    const cv::Scalar yellow(0, 230, 255);
    cv::rectangle(small, (inside.tl() - part.tl()) * scale, (inside.br() - part.tl()) * scale,
                  yellow, 2);
  }
  return R"(<img alt="" src="data:image/jpeg;base64,)" +
         Base64(EncodeJpeg(small, kThumbnailQuality)) + R"(">)";
}

}  // namespace ventral
