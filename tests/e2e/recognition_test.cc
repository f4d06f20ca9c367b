#include <cmath>
#include <future>

#include "core/recognition/views/backdrop.h"
#include "proto/cpp/box.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using Recognition = ServedGallery;

TEST_F(Recognition, FindsAnObjectAndEchoesTheFrame) {
  const Scene scene = ComposeScene({.solid = kMug, .turn_degrees = 90});
  v1::RecognizeRequest request = RequestFor(scene.bgr);
  request.mutable_frame()->set_id("left camera");
  request.mutable_frame()->mutable_timestamp()->set_nanos(42);

  const v1::RecognizeResponse response = client_.Recognize(request);
  ASSERT_EQ(response.detections_size(), 1);
  EXPECT_EQ(response.detections(0).label(), "mug");
  EXPECT_GT(Overlap(ToRect(response.detections(0).box()), scene.box), 0.5);
  EXPECT_TRUE(response.detections(0).has_turn_degrees());
  EXPECT_EQ(response.frame().id(), "left camera");
  EXPECT_EQ(response.frame().timestamp().nanos(), 42);
  EXPECT_EQ(response.frame().gallery_version(), 2);
  EXPECT_GT(response.frame().times().v1_ms(), 0);
}

TEST_F(Recognition, AnswersAnEmptyRoomWithNoDetection) {
  const auto response = client_.Recognize(RequestFor(GenerateBackdrop({320, 240}, 5)));
  EXPECT_EQ(response.detections_size(), 0);
  EXPECT_EQ(response.frame().width(), 320);
}

TEST_F(Recognition, TakesRawPixelsWithPaddedRowsBeyondGrpcsDefaultSize) {
  const Scene scene =
      ComposeScene({.solid = kCan, .size = 500, .center = {900, 500}, .frame = {1920, 1080}});
  v1::RecognizeRequest request;
  v1::RawImage& raw = *request.mutable_frame()->mutable_raw();
  raw.set_width(1900);
  raw.set_height(1080);
  raw.set_step(1920 * 3);
  raw.set_encoding("bgr8");
  raw.set_data(scene.bgr.data, scene.bgr.total() * 3);
  const v1::RecognizeResponse response = client_.Recognize(request);
  ASSERT_GE(response.detections_size(), 1);
  EXPECT_EQ(response.detections(0).label(), "can");
  EXPECT_GT(Overlap(ToRect(response.detections(0).box()), scene.box), 0.5);
}

TEST_F(Recognition, KeepsToTheRegionAndLabelsAskedFor) {
  const Scene scene = ComposeScene({.solid = kMug, .center = {480, 120}, .frame = {640, 240}});
  v1::RecognizeRequest request = RequestFor(scene.bgr);
  *request.mutable_options()->mutable_region() = ToBox({0, 0, 320, 240});
  EXPECT_EQ(client_.Recognize(request).detections_size(), 0);
  *request.mutable_options()->mutable_region() = ToBox({320, 0, 320, 240});
  EXPECT_EQ(client_.Recognize(request).detections_size(), 1);
  request.mutable_options()->add_labels("can");
  EXPECT_EQ(client_.Recognize(request).detections_size(), 0);
}

TEST_F(Recognition, ClassifyRanksTheLabels) {
  v1::ClassifyRequest request;
  request.mutable_frame()->set_image(
      EncodePng(ComposeScene({.solid = kCan, .center = {80, 80}, .frame = {160, 160}}).bgr));
  const v1::ClassifyResponse response = client_.Classify(request);
  ASSERT_EQ(response.ranking_size(), 2);
  EXPECT_EQ(response.ranking(0).label(), "can");
  EXPECT_TRUE(response.known());
}

TEST_F(Recognition, RefusesBadRequestsWithTheirCauseAndServesOn) {
  const v1::RecognizeRequest good = RequestFor(ComposeScene({.solid = kMug}).bgr);
  const auto expect_refusal = [&](const std::string& cause, const auto& spoil) {
    v1::RecognizeRequest request = good;
    spoil(request);
    EXPECT_THAT([&] { return client_.Recognize(request); },
                Refuses(Error::Code::kInvalidArgument, cause));
  };
  expect_refusal("no frame.image", [](auto& r) { r.clear_frame(); });
  expect_refusal("JPEG", [](auto& r) { r.mutable_frame()->mutable_image()->resize(2000); });
  expect_refusal("threshold", [](auto& r) { r.mutable_options()->set_threshold(NAN); });
  expect_refusal("min_size", [](auto& r) { r.mutable_options()->set_min_size(1); });
  expect_refusal("region", [](auto& r) {
    *r.mutable_options()->mutable_region() = ToBox({3000, 0, 100, 100});
  });
  EXPECT_EQ(NameOf(kMug), "mug");
}

TEST_F(Recognition, GivesEachOfManyCallersItsOwnAnswer) {
  std::vector<std::future<std::string>> names(12);
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] =
        std::async(std::launch::async, [=, this] { return NameOf(i % 3 == 0 ? kCan : kMug); });
  }
  for (size_t i = 0; i < names.size(); ++i) EXPECT_EQ(names[i].get(), i % 3 == 0 ? "can" : "mug");
}

}  // namespace
}  // namespace ventral::testing
