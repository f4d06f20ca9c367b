#include <opencv2/core.hpp>

#include "core/learning/synthesis/solid.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

// As in COIL-100: the object fills a small, dark picture.
std::string CloseUp(uint64_t solid, float turn_degrees) {
  const CutOut object = Solid(solid).Render(turn_degrees, 120);
  cv::Mat picture(128, 128, CV_8UC3, cv::Scalar::all(20));
  object.bgr.copyTo(picture({cv::Point(picture.size() - object.bgr.size()) / 2, object.bgr.size()}),
                    object.mask);
  return EncodePng(picture);
}

// One test, because the model takes seconds to learn.
TEST_F(ServedGallery, ThePaperPresetLearnsServesTheSameGalleryAndReproduces) {
  for (uint64_t solid = 1; solid <= 4; ++solid) {
    for (int turn = 0; turn < 360; turn += 18) {
      scratch_.Write("coil/obj" + std::to_string(solid) + "__" + std::to_string(turn) + ".png",
                     CloseUp(solid, turn));
    }
  }
  const std::string model = scratch_ / "paper.vmodel";
  const Outcome learned = RunToEnd(
      {"ventral-trainer", "learn", "--preset", "paper", "--out", model, scratch_ / "coil"});
  ASSERT_EQ(learned.status, 0) << learned.err;

  const ServerProcess paper_server(gallery_, {"--model", model});
  Client paper(paper_server.address());
  Upload upload;
  upload.settings.set_label("newcomer");
  for (const char* turn : {"0", "90", "180", "270"}) {
    upload.files.push_back({scratch_ / (std::string("coil/obj3__") + turn + ".png"), std::nullopt});
  }
  paper.Enroll(upload);
  for (const auto& [solid, label] :
       {std::pair(kMug, "mug"), {kCan, "can"}, {kNewcomer, "newcomer"}}) {
    v1::ClassifyRequest request;
    request.mutable_frame()->set_image(CloseUp(solid, 95));
    EXPECT_EQ(paper.Classify(request).ranking(0).label(), label);
    // The realtime server has the paper server's enrollment too.
    EXPECT_TRUE(Eventually([&, expected = label] {
      return client_.Classify(request).ranking(0).label() == expected;
    }));
  }
  EXPECT_THAT([&] { (void)paper.Recognize(RequestFor(ComposeScene({}).bgr)); },
              Refuses(Error::Code::kFailedPrecondition, "use classify"));

  const Outcome table =
      RunToEnd({"ventral-trainer", "reproduce", "--paper-model", model, scratch_ / "coil"});
  EXPECT_EQ(table.status, 0) << table.err;
  EXPECT_THAT(table.out, ::testing::HasSubstr("| `realtime` | 1.000 | 1.000 | 1.000 |"));
  EXPECT_THAT(table.out, ::testing::ContainsRegex("`paper` . [01]\\.[0-9]+"));
}

}  // namespace
}  // namespace ventral::testing
