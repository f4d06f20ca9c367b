#include "core/media/input.h"

#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

using InputTest = MediaTest;
using testing::ElementsAre;

TEST_F(InputTest, MediaIsListedInNaturalOrderWithoutTheLitter) {
  const std::string jpeg = EncodeJpeg(Quadrants());
  for (const char* name : {"frame10.JPG", "frame2.jpg", "._frame2.jpg", "no extension"}) {
    Write(name, jpeg);
  }
  for (const char* name : {".DS_Store", "Thumbs.db", "notes.txt", "杯子: 1.mp4"}) {
    Write(name, "BMW");
  }
  std::filesystem::create_directory(Path("folder.jpg"));
  EXPECT_THAT(ListMedia(Path("")), ElementsAre(Path("frame2.jpg"), Path("frame10.JPG"),
                                               Path("no extension"), Path("杯子: 1.mp4")));
}

TEST_F(InputTest, OnlyVisibleFoldersAreListed) {
  for (const char* name : {"obj10", "obj9", ".git", "__MACOSX"}) {
    std::filesystem::create_directory(Path(name));
  }
  Write("file", "x");
  EXPECT_THAT(ListFolders(Path("")), ElementsAre(Path("obj9"), Path("obj10")));
  EXPECT_THAT([&] { ListFolders(Path("missing")); }, IsRefusedWith("missing: No such file"));
}

TEST_F(InputTest, AStillIsKnownByItsContent) {
  EXPECT_TRUE(IsStill(Write("photo.mp4", EncodePng(Quadrants()))));
  EXPECT_FALSE(IsStill(Ffmpeg("-i source.png -f mp4", "video.jpg")));
  EXPECT_FALSE(IsStill(Path("missing.jpg")));
}

}  // namespace
}  // namespace ventral
