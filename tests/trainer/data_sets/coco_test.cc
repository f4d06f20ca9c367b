#include "trainer/data_sets/coco.h"

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"
#include "trainer/data_sets/coco_mask.h"
#include "trainer/data_sets/import_source.h"

namespace ventral::testing {
namespace {

constexpr const char* kTwoBoxes = R"({
  "images": [{"id": 1, "file_name": "a.jpg"}, {"id": "two", "file_name": "more\\b.jpg"}],
  "categories": [{"id": 7, "name": "杯子"}, {"id": 8, "name": "unused"}],
  "annotations": [
    {"image_id": 1, "category_id": 7, "bbox": [10.5, 20, 30, 40.25]},
    {"image_id": "two", "category_id": 7, "bbox": [1, 2, 3, 4], "iscrowd": 1}]})";

class CocoTest : public ::testing::Test {
 protected:
  std::vector<CocoImage> Read(const std::string& text) {
    return ReadCoco(scratch_.Write("boxes.json", text), "images");
  }

  ScratchFolder scratch_;
};

TEST_F(CocoTest, ReadsImagesWithTheirBoxesInWholePixels) {
  const std::vector<CocoImage> images = Read(kTwoBoxes);
  ASSERT_EQ(images.size(), 2);
  EXPECT_EQ(images[0].boxes.at(0).label, "杯子");
  EXPECT_EQ(images[0].boxes.at(0).box, cv::Rect(10, 20, 31, 41));
  EXPECT_EQ(images[1].file, "images/more/b.jpg");
  EXPECT_TRUE(images[1].boxes.at(0).crowd);
}

TEST_F(CocoTest, ReadsAFileThatStartsWithAByteOrderMark) {
  EXPECT_EQ(Read(std::string("\xEF\xBB\xBF") + kTwoBoxes + "\r\n").size(), 2);
}

TEST_F(CocoTest, NamesTheEntryThatIsWrong) {
  struct Case {
    std::string from, to, cause;
  };
  for (const Case& c : std::vector<Case>{
           {"\"image_id\": 1", "\"image_id\": 5", "annotations[0]: image_id 5 is not listed"},
           {"\"id\": 8", "\"id\": 7", "categories[1]: the id 7 is used twice"},
           {"[1, 2, 3, 4]", "[1, 2, 3]", "annotations[1]: bbox must be"},
           {"[1, 2, 3, 4]", "[1, 2, -3, 4]", "is empty"},
           {"[1, 2, 3, 4]", "[0.1, 0.2, 0.3, 0.4]", "in pixels"},
           {"[1, 2, 3, 4]", "[1, 2, 3, \"4\"]", "bbox must be four numbers"},
           {"file_name", "name", "images[0]: key 'file_name' not found"},
           {"annotations", "notes", "no \"annotations\" list"},
           {"1}]}", "1},]}", "line 6"}}) {
    std::string text = kTwoBoxes;
    text.replace(text.find(c.from), c.from.size(), c.to);
    EXPECT_THAT([&] { Read(text); }, Refuses(Error::Code::kInvalidArgument, c.cause));
  }
}

// An L in the box 2,1,3,4 of an image of 40 x 6 pixels. pycocotools packed the string.
TEST(CocoMask, IsTheSameFromAPolygonAndFromRunLengths) {
  const auto draw = [](const char* text) {
    return DrawCocoMask(nlohmann::json::parse(text), {2, 1, 3, 4});
  };
  const cv::Mat expected = (cv::Mat1b(4, 3) << 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 1) * 255;
  for (const char* text : {R"({"size": [6, 40], "counts": [13, 4, 5, 1, 5, 1, 211]})",
                           R"({"size": [6, 40], "counts": "=45M00^6"})",
                           "[[2.4, 1.4, 2.6, 1.4, 2.6, 4.4, 4.6, 4.4, 4.6, 4.6, 2.4, 4.6]]"}) {
    EXPECT_EQ(cv::norm(draw(text), expected), 0) << text;
  }
  for (const char* text : {"[]", "null", "[[]]", "[[2, 1, 5, 1, 5, 5, 2, 5]]"})
    EXPECT_TRUE(draw(text).empty()) << text;
  for (const char* text : {"[[1, 2, 3]]", R"({"size": [6, 40], "counts": [13, 400]})",
                           R"({"size": [6, 40], "counts": "~"})"})
    EXPECT_THAT([&] { draw(text); }, Refuses(Error::Code::kInvalidArgument, "segmentation"))
        << text;
}

TEST_F(CocoTest, ImportLeavesOutCrowdsAndCategoriesWithoutBoxes) {
  const ImportSource source =
      ListCocoObjects(scratch_.Write("boxes.json", kTwoBoxes), "images", true);
  ASSERT_EQ(source.objects.size(), 1);
  ASSERT_EQ(source.objects[0].files.size(), 1);
  EXPECT_EQ(source.objects[0].files[0].path, "images/a.jpg");
  EXPECT_THAT(source.notes, ::testing::ElementsAre(::testing::HasSubstr("iscrowd")));
}

}  // namespace
}  // namespace ventral::testing
