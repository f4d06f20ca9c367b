#include "core/base/files.h"
#include "core/gallery/gallery.h"
#include "core/gallery/sqlite/sqlite.h"
#include "tests/core/gallery/additions.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;

class GalleryFileTest : public ::testing::Test {
 protected:
  void ExpectRefusedUntouched(Error::Code code, const std::string& words) {
    const std::string before = scratch_.Read("gallery.db");
    EXPECT_THAT([&] { OpenGallery(path_); }, Refuses(code, words));
    EXPECT_TRUE(scratch_.Read("gallery.db") == before);
  }

  ScratchFolder scratch_;
  std::string path_ = scratch_ / "gallery.db";
};

TEST_F(GalleryFileTest, IsPrivateToItsUserWithItsJournal) {
  const std::string path = scratch_ / "new/folder/gallery.db";
  const auto gallery = OpenGallery(path);
  gallery->Add(AdditionOf("mug", 1));
  for (const char* suffix : {"", "-wal", "-shm"}) {
    EXPECT_EQ(fs::status(path + suffix).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
  }
}

TEST_F(GalleryFileTest, AnEmptyFileBecomesAGallery) {
  scratch_.Write("gallery.db", "");
  EXPECT_EQ(OpenGallery(path_)->Add(AdditionOf("mug", 1)).version, 1);
}

TEST_F(GalleryFileTest, RefusesAFileThatIsNoDatabase) {
  for (const std::string& text : {std::string("x"), std::string(5000, 'x')}) {
    scratch_.Write("gallery.db", text);
    ExpectRefusedUntouched(Error::Code::kFailedPrecondition, "not a Ventral gallery");
  }
}

TEST_F(GalleryFileTest, RefusesAnotherProgramsDatabase) {
  sql::Sqlite(scratch_.Write("gallery.db", ""), true).RunScript("CREATE TABLE notes (text)");
  ExpectRefusedUntouched(Error::Code::kFailedPrecondition, "not a Ventral gallery");
}

TEST_F(GalleryFileTest, RefusesANewerFormat) {
  OpenGallery(path_);
  sql::Sqlite(path_, true).RunScript("PRAGMA user_version = 1000");
  ExpectRefusedUntouched(Error::Code::kFailedPrecondition, "newer Ventral");
}

TEST_F(GalleryFileTest, Format1KeepsItsKeysButForThoseOfRemovedObjects) {
  scratch_.Write("gallery.db", ReadFile(SourceFile("tests/formats/gallery-1.db")));
  sql::Sqlite(path_, true)
      .RunScript("INSERT INTO receipts VALUES ('kept', '箱', 3, 3, 1), ('stale', 'mug', 3, 3, 1)");
  EXPECT_EQ(OpenGallery(path_, GalleryAccess::kReadOnly)->Find("箱").views.size(), 3);
  const auto gallery = OpenGallery(path_);
  Addition retry = AdditionOf("箱", 1, "kept");
  retry.input_digest = "any";
  EXPECT_TRUE(gallery->Add(retry).repeated);
  EXPECT_FALSE(gallery->Add(AdditionOf("mug", 1, "stale")).repeated);
}

TEST_F(GalleryFileTest, UndoingNeverTakesTheViewsOfAnOlderFormat) {
  for (const char* file : {"tests/formats/gallery-1.db", "tests/formats/gallery-2.db"}) {
    scratch_.Write("gallery.db", ReadFile(SourceFile(file)));
    const auto gallery = OpenGallery(path_);
    gallery->Add(AdditionOf("箱", 2));
    EXPECT_EQ(gallery->Undo("箱", std::nullopt, {}).views_left, 3);
    EXPECT_THAT([&] { gallery->Undo("箱", std::nullopt, {}); },
                Refuses(Error::Code::kFailedPrecondition, "by their ids"));
  }
}

TEST_F(GalleryFileTest, NoChangeIsAcknowledgedOnceTheFileIsDeletedOrReplaced) {
  const auto gallery = OpenGallery(path_);
  gallery->Add(AdditionOf("mug", 1));
  fs::remove(path_);
  const auto refused = Refuses(Error::Code::kFailedPrecondition, "deleted or replaced");
  EXPECT_THAT([&] { gallery->Add(AdditionOf("can", 1)); }, refused);
  scratch_.Write("gallery.db", "");
  EXPECT_THAT([&] { gallery->Remove("mug"); }, refused);
  EXPECT_EQ(gallery->List().objects.size(), 1);
}

TEST_F(GalleryFileTest, RefusesAFileThatIsCutOff) {
  OpenGallery(path_)->Add(AdditionOf("mug", 100));
  fs::resize_file(path_, fs::file_size(path_) / 2);
  ExpectRefusedUntouched(Error::Code::kDataLoss, "damaged");
}

TEST_F(GalleryFileTest, RefusesAFileWithAnOverwrittenPage) {
  OpenGallery(path_)->Add(AdditionOf("mug", 100));
  std::string bytes = scratch_.Read("gallery.db");
  scratch_.Write("gallery.db", bytes.replace(bytes.size() - 4096, 4096, 4096, 'x'));
  ExpectRefusedUntouched(Error::Code::kDataLoss, "damaged");
}

TEST_F(GalleryFileTest, RefusesAFolderAndAnAddress) {
  EXPECT_THAT([&] { OpenGallery(scratch_.path()); },
              Refuses(Error::Code::kFailedPrecondition, "Is a directory"));
  EXPECT_THAT([&] { OpenGallery("scheme://gallery"); },
              Refuses(Error::Code::kInvalidArgument, "path of a file"));
}

}  // namespace
}  // namespace ventral::testing
