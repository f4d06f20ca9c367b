#include <httplib.h>

#include <opencv2/core.hpp>

#include "core/base/files.h"
#include "core/gallery/sqlite/sqlite.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Transfer : public ServedGallery {
 protected:
  std::string file_ = scratch_ / "objects.ventral";
};

TEST_F(Transfer, AllObjectsMoveWholeToAServerWithAnotherModel) {
  ASSERT_EQ(Ventral({"objects", "export", "-o", file_}).status, 0);
  EXPECT_EQ(fs::status(file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  const ServerProcess other("gallery.db", {"--model", SourceFile("tests/formats/model-1.vmodel")});
  for (const char* said : {"8 views added", "nothing was added"}) {
    EXPECT_THAT(RunToEnd({"ventral", "--server", other.address(), "objects", "import", file_}).out,
                HasSubstr(said));
  }
  for (const char* label : {"can", "mug"}) {
    EXPECT_TRUE(Client(other.address()).ExportObject(label).SerializeAsString() ==
                client_.ExportObject(label).SerializeAsString());
  }
}

TEST_F(Transfer, AnyLabelSurvivesEnrollListExportDeleteAndImport) {
  const CutOut view = DecodeView(TurnOfSolid("", kNewcomer, 1).views[0].stored);
  cv::Mat bgra;
  cv::merge(std::vector{view.bgr, view.mask}, bgra);
  const std::string still = scratch_.Write("照片 1: new.PNG", EncodePng(bgra));
  for (const std::string label : {"[test]", "50% off?", "../x", "-x", "杯子", "[a,b]"}) {
    SCOPED_TRACE(label);
    ASSERT_EQ(
        RunToEnd({"ventral-trainer", "enroll", "--server", server_.address(), "--", label, still})
            .status,
        0);
    EXPECT_THAT(Ventral({"objects", "list"}).out, HasSubstr("1  " + label + "\n"));
    ASSERT_EQ(Ventral({"objects", "export", "-o", file_, "--", label}).err, "");
    ASSERT_EQ(Ventral({"objects", "remove", "--", label}).err, "");
    ASSERT_EQ(Ventral({"objects", "import", file_}).err, "");
    EXPECT_THAT(Ventral({"recognize", "--label=" + label, WriteScene("new.jpg", kNewcomer)}).out,
                HasSubstr("\n" + label));
    client_.DeleteObject(label);
  }
}

TEST_F(Transfer, ADamagedExportImportsNothing) {
  Ventral({"objects", "export", "-o", file_});
  client_.DeleteObject("can");
  const std::string whole = ReadFile(file_);
  std::string changed = whole;
  changed[whole.size() - 100] ^= 1;
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {whole.substr(0, whole.size() - 4), "cut off"},
           {changed, "damaged"},
           {whole + whole, "damaged"},
           {"", "not a file from"},
           {std::string(whole).replace(8, 1, "\x02"), "newer Ventral"}}) {
    const Outcome outcome = Ventral({"objects", "import", scratch_.Write("bad", bytes)});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(client_.ListObjects().objects_size(), 1);
}

TEST_F(Transfer, AFailedExportKeepsTheLastOneAndNoExportReplacesAnotherFile) {
  Ventral({"objects", "export", "-o", file_});
  const std::string before = ReadFile(file_);
  EXPECT_EQ(Ventral({"objects", "export", "-o", file_, "mug", "absent"}).status, 1);
  EXPECT_TRUE(ReadFile(file_) == before);
  EXPECT_THAT(Ventral({"objects", "export", "-o", gallery_}).err, HasSubstr("is not an export"));
}

TEST_F(Transfer, ADamagedViewIsNamedAndCostsOnlyItself) {
  const std::string damage =
      "UPDATE views SET pixels_jpeg = substr(pixels_jpeg, 1, 900) WHERE id = 2;";
  sql::Sqlite(gallery_, /*writable=*/true).RunScript(damage);  // Its features are still cached.
  const Outcome exported = Ventral({"objects", "export", "-o", file_});
  EXPECT_EQ(exported.status, 0);
  const auto names_it = HasSubstr("view 2 of \"mug\" is damaged");
  EXPECT_THAT(exported.err, names_it);
  const ServerProcess fresh("gallery.db");
  EXPECT_EQ(RunToEnd({"ventral", "--server", fresh.address(), "objects", "import", file_}).status,
            0);
  EXPECT_EQ(Client(fresh.address()).GetServerInfo().views(), 15);

  sql::Sqlite(gallery_, /*writable=*/true).RunScript("DELETE FROM features");
  EXPECT_THAT(RunToEnd({"ventral-trainer", "enroll", "--gallery", gallery_, "new",
                        WriteVideo("turn.mp4", kNewcomer)})
                  .out,
              names_it);
  const ServerProcess restarted(gallery_, {"--monitor", "127.0.0.1:0"});
  Client client(restarted.address());
  const std::string log = restarted.folder().Read("stderr");
  EXPECT_THAT(log, names_it);
  EXPECT_THAT(RunToEnd({"ventral", "--server", restarted.address(), "status"}).out, names_it);
  httplib::Client monitor("127.0.0.1", std::stoi(log.substr(log.find("127.0.0.1:") + 10)));
  EXPECT_THAT(monitor.Get("/metrics")->body, HasSubstr("\nventral_gallery_damaged_views 1"));
  EXPECT_EQ(client.Recognize(RequestFor(ComposeScene({.solid = kMug}).bgr)).detections_size(), 1);
  EXPECT_TRUE(client.GetObject("mug").views(1).damaged());
  client.DeleteView("mug", 2);
  EXPECT_EQ(client.GetServerInfo().damaged_views_size(), 0);
}

TEST_F(Transfer, AnImportLeavesOutOnlyTheViewsThatCouldNotBeServed) {
  const v1::StoredObject good = client_.ExportObject("mug");
  const cv::Mat blank(200, 200, CV_8UC3, cv::Scalar());
  const StoredView empty = EncodeView({blank, cv::Mat::zeros(blank.size(), CV_8U)});
  const std::vector<std::function<void(v1::StoredView&)>> faults = {
      [](auto& view) { view.mutable_pixels_jpeg()->resize(500); },
      [](auto& view) { view.set_turn_degrees(NAN); },
      [&](auto& view) { view.set_mask_png(empty.mask_png); },
      [&](auto& view) {
        view.set_pixels_jpeg(empty.pixels_jpeg), view.set_mask_png(empty.mask_png);
      }};
  for (const auto& fault : faults) {
    v1::StoredObject object = good;
    object.set_label(
        "mug ");  // As another object's could be spelled before labels were normalized.
    fault(*object.mutable_views(1));
    const v1::EnrollmentReceipt receipt = client_.ImportObject(object);
    EXPECT_EQ(receipt.views_total(), 7);
    EXPECT_THAT(receipt.left_out(), ::testing::ElementsAre(HasSubstr("view 2")));
    for (v1::StoredView& view : *object.mutable_views()) fault(view);
    EXPECT_THAT([&] { client_.ImportObject(object); },
                Refuses(Error::Code::kInvalidArgument, "no view"));
  }
  EXPECT_EQ(client_.ListObjects().gallery_version(), 3);
}

// tests/formats holds a file of each released format, as that release wrote it.
TEST_F(Transfer, EveryReleasedFormatOpensWhole) {
  const ServerProcess old(
      scratch_.Write("old.db", ReadFile(SourceFile("tests/formats/gallery-1.db"))));
  const Client reader(old.address());
  EXPECT_EQ(reader.Recognize(RequestFor(ComposeScene({.solid = kNewcomer}).bgr))
                .detections()
                .at(0)
                .label(),
            "箱");
  ASSERT_EQ(Ventral({"objects", "import", SourceFile("tests/formats/export-1.ventral")}).err, "");
  EXPECT_EQ(NameOf(kNewcomer), "箱");
  EXPECT_EQ(client_.GetObject("箱").views_size(), 3);
  EXPECT_TRUE(reader.ExportObject("箱").SerializeAsString() ==
              client_.ExportObject("箱").SerializeAsString());
}

}  // namespace
}  // namespace ventral::testing
