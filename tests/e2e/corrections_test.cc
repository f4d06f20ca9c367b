#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// Each runs with a server, and on the gallery's file.
class Corrections : public ServedGallery, public ::testing::WithParamInterface<std::string> {
 protected:
  Outcome Train(const std::string& command, std::vector<std::string> words) const {
    words.insert(words.begin(), {"ventral-trainer", command, "--" + GetParam(),
                                 GetParam() == "server" ? server_.address() : gallery_});
    return RunToEnd(words);
  }

  // Writes folder/0.jpg and so on, of each solid in turn, and returns a --box for each.
  std::vector<std::string> Photograph(const std::string& folder,
                                      const std::vector<uint64_t>& solids) const {
    std::vector<std::string> words{scratch_ / folder};
    for (size_t i = 0; i < solids.size(); ++i) {
      const auto [bgr, box] =
          ComposeScene({.solid = solids[i], .turn_degrees = 15.F * i, .backdrop = 10 + i});
      scratch_.Write(fmt::format("{}/{}.jpg", folder, i), EncodeJpeg(bgr));
      words.push_back(
          fmt::format("--box={}.jpg:{},{},{},{}", i, box.x, box.y, box.width, box.height));
    }
    return words;
  }

  Outcome Enroll(const std::string& label, std::vector<std::string> words,
                 const std::string& flag = "--max-views=36") const {
    words.insert(words.begin(), {label, flag});
    return Train("enroll", words);
  }

  [[nodiscard]] std::vector<int> NumbersOf(const std::string& label) const {
    std::vector<int> numbers;
    for (const auto object = client_.GetObject(label); const v1::View& view : object.views())
      numbers.push_back(view.number());
    return numbers;
  }
};

INSTANTIATE_TEST_SUITE_P(, Corrections, ::testing::Values("server", "gallery"),
                         [](const auto& info) { return info.param; });

TEST_P(Corrections, AStrayViewIsFlaggedLeftOutAndTheOthersRemovedByTheSameNumbers) {
  const auto stills = Photograph("stills", {kNewcomer, kNewcomer, kMug, kNewcomer, kNewcomer});
  EXPECT_THAT(Enroll("new", stills, "--dry-run").out, HasSubstr("do not recognize number 3."));
  EXPECT_THAT(Enroll("new", stills, "--leave-out=6").err, HasSubstr("no view 6"));
  ASSERT_EQ(Enroll("new", stills, "--leave-out=3").status, 0);
  EXPECT_THAT(NumbersOf("new"), ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(Train("undo", {"new", "--views", "1,4"}).out, HasSubstr("2 views"));
  EXPECT_THAT(NumbersOf("new"), ElementsAre(2, 5));
}

TEST_P(Corrections, AnotherObjectUnderAKnownLabelIsWarnedOfAndUndone) {
  const char* warning = "do not resemble the stored ones";
  EXPECT_THAT(Enroll("mug", Photograph("same", {kMug, kMug})).out,
              AllOf(HasSubstr("10 in all"), Not(HasSubstr(warning))));
  EXPECT_THAT(Enroll("mug", Photograph("other", {kNewcomer, kNewcomer})).out, HasSubstr(warning));
  EXPECT_THAT(Train("undo", {"mug"}).out, HasSubstr("leaving 10"));
  EXPECT_TRUE(Eventually([&] { return NameOf(kNewcomer).empty(); }));
  EXPECT_THAT(Train("undo", {"can", "--enrollment", "2"}).out, HasSubstr("and so the object"));
}

TEST_P(Corrections, ABoxAroundWallpaperIsFoundInItsOwnBackground) {
  const cv::Mat tile =
      ComposeScene({.solid = kNewcomer, .size = 100, .center = {60, 60}, .frame = {120, 120}}).bgr;
  const std::string still = scratch_.Write("wall.jpg", EncodeJpeg(cv::repeat(tile, 2, 3)));
  EXPECT_THAT(Enroll("new", {still, "--box=5,5,110,110"}).out,
              HasSubstr("also found in the background of " + still));
}

TEST_P(Corrections, AViewKeepsItsSourceThroughAnExport) {
  const std::string video = WriteVideo("turn.mp4", kNewcomer, 12);
  EXPECT_THAT(Enroll("new", {video, "--point=other.mp4:5:160,120"}).err,
              HasSubstr("none of the inputs"));
  EXPECT_THAT(Enroll("new", {video, "--point=12:160,120"}).err,
              HasSubstr("turn.mp4: there is no frame 12"));
  ASSERT_EQ(Enroll("new", {video, "--point=turn.mp4:5:160,120"}).status, 0);
  v1::StoredObject copy = client_.ExportObject("new");
  copy.set_label("copy");
  client_.ImportObject(copy);
  const std::string lines = Ventral({"objects", "show", "--json", "copy"}).out;
  const auto source = nlohmann::json::parse(lines.substr(lines.rfind("\n{") + 1)).at("source");
  EXPECT_EQ(source.at("name"), "turn.mp4");
  EXPECT_GT(source.at("frame"), 8);
  EXPECT_GT(source.at("box").at("height"), 0);
}

TEST_P(Corrections, ImportNamesLookAlikes) {
  std::filesystem::create_directory(scratch_ / "set");
  WriteVideo("set/first.mp4", kNewcomer, 12);
  WriteVideo("set/second.mp4", kNewcomer, 12);
  EXPECT_THAT(
      Train("import", {scratch_ / "set"}).out,
      AllOf(HasSubstr("\"first\": Could be confused with \"second\""), Not(HasSubstr("mug"))));
}

TEST_P(Corrections, ImportTakesTheMasksOfACocoFile) {
  WriteScene("a.jpg", kNewcomer);
  const std::string coco =
      scratch_.Write("masks.json", R"({"images": [{"id": 1, "file_name": "a.jpg"}],
      "categories": [{"id": 1, "name": "new"}], "annotations": [{"image_id": 1, "category_id": 1,
      "bbox": [100, 50, 120, 140], "segmentation": [[100, 50, 220, 50, 100, 190]]}]})");
  ASSERT_EQ(Train("import", {coco}).status, 0);
  const cv::Mat mask = DecodeImage(client_.ExportObject("new").views(0).mask_png()).bgr;
  EXPECT_NEAR(cv::mean(mask)[0], 128, 4);
  EXPECT_EQ(cv::mean(mask({0, 0, 55, 65}))[0], 255);
}

}  // namespace
}  // namespace ventral::testing
