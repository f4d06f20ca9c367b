#include <vector>

#include "core/media/video_reader.h"
#include "core/media/video_writer.h"
#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

constexpr size_t kClipFrames = 10;
constexpr double kVideoLevels = 8;  // Halved color resolution smears the quadrants' borders.

class VideoTest : public MediaTest {
 protected:
  std::filesystem::path Clip(const std::string& options, const std::string& name) const {
    return Ffmpeg("-loop 1 -framerate 10 -t 1 -i source.png " + options, name);
  }

  // Three seconds in which every frame takes about as many bytes.
  std::string BusyClip(const std::string& options, const std::string& name) const {
    return Read(Ffmpeg("-f lavfi -i testsrc2=s=160x120:r=20:d=3 -g 5 " + options, name));
  }

  static std::vector<VideoFrame> ReadAll(const std::filesystem::path& path) {
    VideoReader reader(path);
    std::vector<VideoFrame> frames;
    while (std::optional<VideoFrame> frame = reader.Next()) frames.push_back(*frame);
    return frames;
  }
};

TEST_F(VideoTest, EveryContainerAndCodecGivesTheSameFrames) {
  for (const auto& [options, name] : std::vector<std::pair<std::string, std::string>>{
           {"-f lavfi -i sine=d=3 -pix_fmt yuv420p", "longer_sound.mp4"},
           {"-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p", "hd.mkv"},
           {"-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10le", "deep.mov"},
           {"-c:v libvpx-vp9 -pix_fmt yuv420p -live 1", "no_duration.webm"},
           {"-c:v mjpeg -q:v 2", "full_range.avi"}}) {
    const std::vector<VideoFrame> frames = ReadAll(Clip(options, name));
    ASSERT_EQ(frames.size(), kClipFrames) << name;
    EXPECT_TRUE(LooksLike(frames.back().bgr, Quadrants(), kVideoLevels)) << name;
    EXPECT_EQ(frames.back().index, 9) << name;
    EXPECT_NEAR(frames.back().seconds, 0.9, 0.01) << name;
  }
}

TEST_F(VideoTest, RotationTagsAreFollowedAsFfmpegDoes) {
  Clip("-pix_fmt yuv420p", "plain.mp4");
  for (const int degrees : {90, 180, 270}) {
    const auto tagged = Ffmpeg(
        "-i plain.mp4 -c copy -metadata:s:v rotate=" + std::to_string(degrees), "tagged.mp4");
    const cv::Mat shown = ReadImage(Ffmpeg("-i tagged.mp4 -frames:v 1", "shown.png")).bgr;
    ASSERT_FALSE(LooksLike(shown, Quadrants(), kVideoLevels)) << "the tag was not written";
    EXPECT_TRUE(LooksLike(ReadAll(tagged).front().bgr, shown)) << degrees;
  }
}

TEST_F(VideoTest, NonSquarePixelsAreStretched) {
  const auto path = Clip("-vf scale=32:48,setsar=2 -pix_fmt yuv444p", "narrow.mp4");
  EXPECT_TRUE(LooksLike(ReadAll(path).front().bgr, Quadrants(), kVideoLevels));
}

TEST_F(VideoTest, AVariableFrameRateKeepsEachFramesTime) {
  const std::vector<VideoFrame> frames = ReadAll(Clip("-vf 'setpts=N*N' -vsync vfr", "vfr.mkv"));
  ASSERT_EQ(frames.size(), kClipFrames);
  EXPECT_NEAR(frames[3].seconds, 0.9, 0.01);
}

TEST_F(VideoTest, SkippedFramesAreCounted) {
  VideoReader reader(Clip("", "a.mp4"));
  EXPECT_DOUBLE_EQ(reader.frames_per_second(), 10);
  for (size_t i = 1; i < kClipFrames; ++i) EXPECT_TRUE(reader.Skip());
  EXPECT_EQ(reader.Next().value_or(VideoFrame()).index, 9);
  EXPECT_FALSE(reader.Skip());
  EXPECT_FALSE(reader.Next());
}

TEST_F(VideoTest, DamagedPacketsArePassedOverInSilence) {
  std::string bytes = BusyClip("", "a.mp4");
  bytes.replace(bytes.size() / 3, 4000, 4000, '\xFF');
  testing::internal::CaptureStderr();
  const size_t frames = ReadAll(Write("damaged.mp4", bytes)).size();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(frames, testing::AllOf(testing::Ge(50), testing::Lt(60)));
}

TEST_F(VideoTest, HalfAFileIsRefusedInEveryContainer) {
  for (const auto& [options, name] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.mp4"}, {"-movflags faststart", "b.mp4"}, {"", "a.mkv"}, {"", "a.avi"}}) {
    const std::string whole = BusyClip(options, name);
    const auto half = Write("half", whole.substr(0, whole.size() / 2));
    EXPECT_THAT([&] { ReadAll(half); }, IsRefusedWith("cut off")) << name;
  }
}

TEST_F(VideoTest, PlaylistsAreNotFollowed) {
  Clip("", "real.ts");
  for (const char* playlist :
       {"ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n"}) {
    EXPECT_THAT([&] { ReadAll(Write("list.mp4", playlist)); }, IsRefusedWith("not a"));
  }
}

TEST_F(VideoTest, ARefusalNamesTheFileAndTheCause) {
  EXPECT_THAT([&] { ReadAll(Write("a.mp4", "")); }, IsRefusedWith("a.mp4: the file is empty"));
  EXPECT_THAT([&] { ReadAll(Path("b.mp4")); }, IsRefusedWith("b.mp4: No such file"));
  EXPECT_THAT([&] { ReadAll(Write("c.mp4", "notes")); }, IsRefusedWith("not an image or a video"));
  EXPECT_THAT([&] { ReadAll(Ffmpeg("-f lavfi -i sine=d=1", "d.mp4")); },
              IsRefusedWith("no video track"));
  EXPECT_THAT([&] { VideoWriter(Path("e.txt"), {64, 48}, 10); }, IsRefusedWith("must end in"));
}

TEST_F(VideoTest, AWrittenVideoReadsBackUnderANameLikeAProtocol) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(Path(""));
  for (const char* name : {"take:1.mp4", "take:1.webm", "take:1.avi"}) {
    VideoWriter writer(name, {127, 95}, 10);
    for (size_t i = 0; i < kClipFrames; ++i) writer.Write(Quadrants({127, 95}));
    writer.Finish();
    const std::vector<VideoFrame> frames = ReadAll(name);
    EXPECT_EQ(frames.size(), kClipFrames) << name;
    EXPECT_TRUE(LooksLike(frames.back().bgr, Quadrants({128, 96}), kVideoLevels)) << name;
  }
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace ventral
