#include "core/gallery/stored_view.h"

#include <opencv2/imgproc.hpp>

#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

// Cropped from a larger picture, so that its rows are not contiguous.
CutOut OrangeDisk() {
  const cv::Rect crop(3, 5, 101, 77);
  cv::Mat bgr(90, 120, CV_8UC3, cv::Scalar(90, 60, 30));
  cv::Mat mask = cv::Mat::zeros(bgr.size(), CV_8UC1);
  cv::circle(mask, {50, 40}, 30, 255, cv::FILLED);
  bgr.setTo(cv::Scalar(20, 140, 250), mask);
  return {bgr(crop), mask(crop)};
}

TEST(StoredView, KeepsTheMaskExactlyAndThePixelsClosely) {
  const CutOut original = OrangeDisk();
  const CutOut decoded = DecodeView(EncodeView(original));
  EXPECT_EQ(cv::norm(decoded.mask, original.mask), 0);
  EXPECT_GT(cv::PSNR(decoded.bgr, original.bgr), 38);
}

TEST(StoredView, RefusesBytesThatAreCutOffOrMissing) {
  for (const auto field : {&StoredView::pixels_jpeg, &StoredView::mask_png}) {
    StoredView view = EncodeView(OrangeDisk());
    for (const size_t size : {(view.*field).size() / 2, size_t{0}}) {
      (view.*field).resize(size);
      EXPECT_THAT([&] { DecodeView(view); }, Refuses(Error::Code::kDataLoss, "damaged"));
    }
  }
}

}  // namespace
}  // namespace ventral::testing
