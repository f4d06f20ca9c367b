#include <csignal>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "core/media/video_reader.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using Commands = ServedGallery;

std::vector<json> ParseLines(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

TEST_F(Commands, StatusSucceedsOnlyWhileTheServerIsUp) {
  const Outcome up = Ventral({"status"});
  EXPECT_EQ(up.status, 0);
  EXPECT_THAT(up.out, HasSubstr("2 objects, 16 views"));
  server_.Signal(SIGTERM);
  server_.Wait();
  const Outcome down = Ventral({"status"});
  EXPECT_EQ(down.status, 1);
  EXPECT_THAT(down.err, HasSubstr(server_.address() + " is not available"));
}

TEST_F(Commands, RecognizeKeepsTheOrderAndGoesOnPastBadInputs) {
  WriteScene("shots/frame10.jpg", kCan);
  WriteScene("shots/frame2.jpg", kMug);
  const std::string cut =
      scratch_.Write("cut.jpg", scratch_.Read("shots/frame2.jpg").substr(0, 900));
  const Outcome outcome = Ventral({"recognize", "--json", cut, "absent.jpg", scratch_ / "shots",
                                   WriteScene("caf\xe9\x1b.jpg", kMug)});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("cut.jpg"), HasSubstr("absent.jpg")));
  const std::vector<json> lines = ParseLines(outcome.out);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].at("source"), scratch_ / "shots/frame2.jpg");
  EXPECT_EQ(lines[0].at("detections").at(0).at("label"), "mug");
  EXPECT_EQ(lines[1].at("detections").at(0).at("label"), "can");
  EXPECT_GT(lines[2].at("detections").at(0).at("box").at("width"), 0);
}

TEST_F(Commands, AFolderNamedLikeAListIsOneInput) {
  WriteScene("[2024,shots]/a.jpg", kMug);
  const Outcome outcome =
      RunToEnd({"/usr/bin/env", "--chdir", scratch_.path(), ProgramFile("ventral"), "--server",
                server_.address(), "recognize", "[2024,shots]"});
  EXPECT_THAT(outcome.out, HasSubstr("\nmug"));
}

TEST_F(Commands, TablesPassNoControlCharacterToTheTerminal) {
  const std::string still = WriteScene("a\x1b[2J.jpg", kMug);
  for (const char* command : {"recognize", "classify"}) {
    const Outcome outcome = Ventral({command, still});
    EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("LABEL"), HasSubstr("mug")));
    EXPECT_THAT(outcome.out, ::testing::Not(HasSubstr("\x1b")));
  }
}

TEST_F(Commands, OutputIsAVideoWithEveryFrame) {
  const Outcome outcome = Ventral(
      {"recognize", "--json", "--output", scratch_ / "out.mp4", WriteVideo("in.mp4", kMug, 9)});
  const std::vector<json> lines = ParseLines(outcome.out);
  ASSERT_EQ(lines.size(), 9) << outcome.err;
  VideoReader output(scratch_ / "out.mp4");
  for (const json& line : lines) EXPECT_EQ(line.at("frame"), output.Next().value().index);
  EXPECT_FALSE(output.Next());
}

TEST_F(Commands, OutputDrawsOnACopyAndNeverOnTheInput) {
  const std::string still = WriteScene("in.jpg", kMug);
  EXPECT_THAT(Ventral({"recognize", "--output", still, still}).err, HasSubstr("overwrite"));
  ASSERT_EQ(Ventral({"recognize", "--output", scratch_ / "out.png", still}).status, 0);
  EXPECT_GT(cv::norm(ReadImage(scratch_ / "out.png").bgr, ReadImage(still).bgr), 0);
}

TEST_F(Commands, AnyLabelSurvivesRenameListAndFilter) {
  const std::string still = WriteScene("mug.jpg", kMug);
  std::string label = "mug";
  for (const std::string next : {"-x", "../x", "[test]", "50% off?", "list", "杯子"}) {
    ASSERT_EQ(Ventral({"objects", "rename", "--", label, next}).err, "");
    label = next;
    EXPECT_THAT(Ventral({"objects", "list", "--json"}).out,
                HasSubstr("{\"label\":\"" + label + "\",\"views\":8}\n"));
    EXPECT_THAT(Ventral({"recognize", "--label=" + label, still}).out, HasSubstr("\n" + label));
  }
  EXPECT_THAT(Ventral({"objects", "rename", label, "can"}).err, HasSubstr("taken"));
}

TEST_F(Commands, RemoveTakesSomeViewsOrTheWholeObject) {
  const Outcome shown = Ventral({"objects", "show", "--json", "mug", "-o", scratch_ / "views"});
  const std::string id = ParseLines(shown.out).at(0).at("view_id").dump();
  EXPECT_FALSE(ReadImage(scratch_ / ("views/" + id + ".jpg")).bgr.empty());
  EXPECT_EQ(Ventral({"objects", "remove", "mug", "--view", id + ",3"}).status, 0);
  EXPECT_EQ(client_.GetObject("mug").views_size(), 6);
  EXPECT_EQ(Ventral({"objects", "remove", "mug"}).status, 0);
  EXPECT_NE(NameOf(kMug), "mug");
  EXPECT_THAT([&] { client_.DeleteObject("mug"); }, Refuses(Error::Code::kNotFound, "mug"));
}

TEST_F(Commands, AnEnrollmentIntoTheServersFileIsPickedUp) {
  const Outcome outcome =
      RunToEnd({"ventral-trainer", "enroll", "--gallery", gallery_, "--max-views", "12",
                "--contact-sheet", scratch_ / "sheet.png", "new", WriteVideo("a.mp4", kNewcomer)});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(ReadImage(scratch_ / "sheet.png").bgr.empty());
  ASSERT_TRUE(Eventually([&] { return client_.GetServerInfo().objects() == 3; }));
  EXPECT_EQ(NameOf(kNewcomer), "new");
}

TEST_F(Commands, ADryRunWarnsOfALookAlikeAndStoresNothing) {
  const Outcome outcome = RunToEnd({"ventral-trainer", "enroll", "--gallery", gallery_, "--dry-run",
                                    "twin", WriteVideo("a.mp4", kCan)});
  EXPECT_THAT(outcome.out, HasSubstr("confused with \"can\""));
  EXPECT_EQ(client_.ListObjects().gallery_version(), 2);
}

TEST_F(Commands, ImportOfAFolderGoesOnPastABadObject) {
  scratch_.Write("set/broken/a.jpg", "not a picture");
  WriteVideo("set/-new.mp4", kNewcomer);
  const Outcome outcome =
      RunToEnd({"ventral-trainer", "import", "--server", server_.address(), scratch_ / "set"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("broken/a.jpg"));
  EXPECT_EQ(NameOf(kNewcomer), "-new");
}

TEST_F(Commands, ImportCutsOutTheBoxesOfACocoFile) {
  json coco = {{"categories", {{{"id", 1}, {"name", "new"}}}}};
  for (int i = 0; i < 3; ++i) {
    const Scene scene = ComposeScene(
        {.solid = kNewcomer, .turn_degrees = 40.F * i, .backdrop = static_cast<uint64_t>(10 + i)});
    const std::string name = "images/" + std::to_string(i) + ".jpg";
    scratch_.Write(name, EncodeJpeg(scene.bgr));
    const cv::Rect box = scene.box;
    coco["images"].push_back({{"id", i}, {"file_name", name}});
    coco["annotations"].push_back(
        {{"image_id", i}, {"category_id", 1}, {"bbox", {box.x, box.y, box.width, box.height}}});
  }
  const Outcome outcome = RunToEnd({"ventral-trainer", "import", "--server", server_.address(),
                                    scratch_.Write("boxes.json", coco.dump())});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(NameOf(kNewcomer), "new");
}

// gRPC's own lookup would pass this stand-in for mDNS by.
TEST_F(Commands, AServerIsFoundByANameThatOnlyTheSystemKnows) {
  const std::string port = server_.address().substr(server_.address().find(':'));
  const Outcome outcome =
      RunToEnd({"/usr/bin/env", "LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_DISABLE_DEEPBIND=1",
                "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
                "NSS_WRAPPER_HOSTS=" + scratch_.Write("hosts", "127.0.0.1 robot.local\n"),
                ProgramFile("ventral"), "--server", "robot.local" + port, "status"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace ventral::testing
