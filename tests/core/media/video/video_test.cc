#include <array>
#include <vector>

#include "core/media/video/video_writer.h"
#include "core/media/video_reader.h"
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

TEST_F(VideoTest, AllEightTurnsAndMirrorsOfTheDisplayMatrixAreFollowed) {
  std::string bytes = Read(Clip("-pix_fmt yuv420p", "plain.mp4"));
  const cv::Mat3b stored = ReadAll(Path("plain.mp4")).front().bgr;
  const size_t matrix = bytes.rfind("tkhd") + 44;
  for (const auto& [a, b, c, d] : std::vector<std::array<int, 4>>{{1, 0, 0, 1},
                                                                  {-1, 0, 0, 1},
                                                                  {1, 0, 0, -1},
                                                                  {-1, 0, 0, -1},
                                                                  {0, 1, 1, 0},
                                                                  {0, -1, 1, 0},
                                                                  {0, 1, -1, 0},
                                                                  {0, -1, -1, 0}}) {
    for (const auto& [cell, value] : {std::pair(0, a), {1, b}, {3, c}, {4, d}}) {
      bytes[matrix + 4 * cell] = static_cast<char>(value >> 8);  // 16.16, big-endian.
      bytes[matrix + 4 * cell + 1] = static_cast<char>(value);
    }
    // ISO 14496-12 shows the pixel (x, y) at (a x + c y, b x + d y).
    cv::Mat3b shown(a != 0 ? stored.size() : cv::Size(stored.rows, stored.cols));
    const cv::Point shift(a + c < 0 ? shown.cols - 1 : 0, b + d < 0 ? shown.rows - 1 : 0);
    for (int y = 0; y < stored.rows; ++y) {
      for (int x = 0; x < stored.cols; ++x)
        shown(shift + cv::Point(a * x + c * y, b * x + d * y)) = stored(y, x);
    }
    EXPECT_TRUE(LooksLike(ReadAll(Write("tagged.mp4", bytes)).front().bgr, shown, 0))
        << a << b << c << d;
    if (a * d - b * c < 0) continue;  // Not every FFmpeg mirrors.
    EXPECT_TRUE(LooksLike(ReadImage(Ffmpeg("-i tagged.mp4 -frames:v 1", "shown.png")).bgr, shown))
        << a << b << c << d;
  }
}

TEST_F(VideoTest, HdrAndWideGamutsComeOutAsTheOrdinaryVideoDoes) {
  for (const char* space :
       {"p=2020:t=arib-std-b67", "p=2020:t=smpte2084", "p=2020:t=709", "p=smpte432:t=709"}) {
    const auto path = Clip(
        "-vf format=gbrp,zscale=pin=709:tin=709:m=2020_ncl:r=tv:npl=203:" + std::string(space) +
            ",format=yuv444p10le -c:v libx265 -x265-params log-level=none",
        "wide.mov");
    EXPECT_TRUE(LooksLike(ReadAll(path).front().bgr, Quadrants(), 3)) << space;
  }
}

TEST_F(VideoTest, OrdinaryColorTagsChangeNoPixel) {
  const cv::Mat untagged = ReadAll(Clip("", "untagged.mp4")).front().bgr;
  for (const char* tags : {"-color_primaries bt709 -color_trc bt709",
                           "-color_primaries smpte170m -color_trc smpte170m",
                           "-color_primaries bt470bg -color_trc gamma28"}) {
    EXPECT_TRUE(LooksLike(ReadAll(Clip(tags, "tagged.mp4")).front().bgr, untagged, 0)) << tags;
  }
}

TEST_F(VideoTest, AFrameThatLacksASliceIsPassedOverWithAllThatIsPredictedFromIt) {
  const std::string whole = BusyClip("-bf 0 -sc_threshold 0 -x264-params slices=2", "whole.h264");
  const std::vector<VideoFrame> expected =
      ReadAll(Ffmpeg("-r 20 -i whole.h264 -c copy", "whole.mp4"));
  // Slices of frames between key frames start like this. The fourth is the lower half of frame 2.
  const std::string start("\0\0\1\x41", 4);
  size_t slice = 0;
  for (int i = 0; i < 4; ++i) slice = whole.find(start, slice + 1);
  Write("lacking.h264", whole.substr(0, slice) + whole.substr(whole.find(start, slice + 1)));

  int damaged = 0;
  VideoReader reader(Ffmpeg("-r 20 -i lacking.h264 -c copy", "lacking.mp4"), [&] { ++damaged; });
  for (size_t i = 0; i < expected.size(); i = i == 1 ? 5 : i + 1) {
    ASSERT_TRUE(LooksLike(reader.Next().value_or(VideoFrame()).bgr, expected[i].bgr, 0)) << i;
  }
  EXPECT_EQ(damaged, 3);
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
