#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/media/image.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// The gallery holds two generated objects, "mug" and "can".
class Evaluate : public ::testing::Test {
 protected:
  static constexpr uint64_t kMug = 1;
  static constexpr uint64_t kCan = 2;

  Evaluate() {
    const auto gallery = OpenGallery(scratch_ / "gallery.db");
    gallery->Add(TurnOfSolid("mug", kMug, 4));
    gallery->Add(TurnOfSolid("can", kCan, 4));
  }

  void WritePortrait(const std::string& name, uint64_t solid) const {
    const Scene scene = ComposeScene({.solid = solid, .center = {90, 90}, .frame = {180, 180}});
    scratch_.Write(name, EncodeJpeg(scene.bgr));
  }

  Outcome Score(const std::string& source, std::vector<std::string> flags = {"--json"}) const {
    flags.insert(flags.begin(), {"ventral-trainer", "evaluate", "--gallery",
                                 scratch_ / "gallery.db", scratch_ / source});
    return RunToEnd(flags);
  }

  ScratchFolder scratch_;
};

TEST_F(Evaluate, ScoresAFolderPerLabelAndNamesTheConfusions) {
  WritePortrait("set/mug/a.jpg", kMug);
  WritePortrait("set/can/a.jpg", kCan);
  WritePortrait("set/can/b.jpg", kCan);
  WritePortrait("set/can/misfiled.jpg", kMug);
  const Outcome outcome = Score("set");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto figures = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(figures.at("accuracy"), 0.75);
  EXPECT_EQ(figures.at("confusions").dump(), R"([{"count":1,"given":"mug","truth":"can"}])");
}

TEST_F(Evaluate, LeavesOutTheEnrolledViewsOfATurn) {
  for (const std::string name : {"mug__0", "mug__45", "mug__90", "mug__", "mug__5th"}) {
    WritePortrait("set/" + name + ".jpg", kMug);
  }
  const Outcome outcome = Score("set", {"--enrolled-views", "4"});
  EXPECT_THAT(outcome.out, HasSubstr("images     1\naccuracy   1.0000\n"));
  EXPECT_THAT(outcome.err, HasSubstr("Left out: 2 files"));
}

TEST_F(Evaluate, ScoresCocoBoxesAndCountsDetectionsByKind) {
  const Scene scene = ComposeScene({.solid = kMug});
  scratch_.Write("mug.jpg", EncodeJpeg(scene.bgr));
  scratch_.Write("wall.jpg", EncodeJpeg({240, 320, CV_8UC3, cv::Scalar::all(128)}));
  auto coco = nlohmann::json::parse(R"({
    "images": [{"id": 1, "file_name": "mug.jpg", "kind": "scene"},
               {"id": 2, "file_name": "wall.jpg", "kind": "wall"}],
    "categories": [{"id": 1, "name": "mug"}, {"id": 2, "name": "can"}],
    "annotations": [{"image_id": 1, "category_id": 1},
                    {"image_id": 2, "category_id": 2, "bbox": [0, 0, 9, 9]}]})");
  coco["annotations"][0]["bbox"] = {scene.box.x, scene.box.y, scene.box.width, scene.box.height};
  scratch_.Write("truth.json", coco.dump());
  const Outcome outcome = Score("truth.json", {});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("precision  1.0000"), HasSubstr("recall     0.5000"),
                    HasSubstr("AP         0.5000"), HasSubstr("scene: a detection in 1 of 1 image"),
                    HasSubstr("wall: a detection in 0 of 1 image")));
}

TEST_F(Evaluate, ReportsMistakesWithInlinePicturesAndNamesAsText) {
  WritePortrait("set/<script>/<i>&.jpg", kMug);
  const Outcome outcome = Score("set", {"--report", scratch_ / "report.html"});
  EXPECT_THAT(outcome.err, HasSubstr("Not enrolled, so always missed: <script>"));
  EXPECT_THAT(scratch_.Read("report.html"),
              AllOf(HasSubstr("data:image/jpeg;base64,/9j/"), HasSubstr("<polyline"),
                    HasSubstr("&#60;script&#62;"), HasSubstr("&#60;i&#62;&#38;.jpg"),
                    Not(HasSubstr("<script>")), Not(HasSubstr("<i>"))));
}

TEST_F(Evaluate, NamesADamagedImageCountsItAsMissedAndFails) {
  WritePortrait("set/mug/good.jpg", kMug);
  scratch_.Write("set/mug/cut.jpg", scratch_.Read("set/mug/good.jpg").substr(0, 900));
  const Outcome outcome = Score("set", {"--report", scratch_ / "report.html"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cut.jpg"));
  EXPECT_THAT(outcome.out, HasSubstr("accuracy   0.5000"));
  EXPECT_THAT(scratch_.Read("report.html"), HasSubstr("cut.jpg"));
}

TEST_F(Evaluate, RefusesWhatItCannotScoreAndCreatesNoGallery) {
  std::filesystem::create_directory(scratch_ / "set");
  EXPECT_THAT(Score("set").err, HasSubstr("holds no image to test"));
  WritePortrait("set/mug/a.jpg", kMug);
  EXPECT_THAT(Score("set", {"--threshold", "nan"}).err, HasSubstr("must be from 0 to 1"));
  const std::string absent = scratch_ / "absent.db";
  EXPECT_EQ(RunToEnd({"ventral-trainer", "evaluate", "--gallery", absent, scratch_ / "set"}).status,
            1);
  EXPECT_FALSE(std::filesystem::exists(absent));
}

}  // namespace
}  // namespace ventral::testing
