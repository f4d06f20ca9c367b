#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <opencv2/core.hpp>
#include <sstream>
#include <string>

#include "core/base/error.h"
#include "core/media/image.h"

namespace ventral {

// Four quadrants in different colors, so that any flip, turn or swap of channels shows.
inline cv::Mat Quadrants(cv::Size size = {64, 48}) {
  cv::Mat bgr(size, CV_8UC3, cv::Scalar(200, 60, 40));
  bgr.colRange(size.width / 2, size.width) = cv::Scalar(50, 190, 60);
  bgr.rowRange(size.height / 2, size.height) = cv::Scalar(40, 70, 210);
  bgr({cv::Point(size / 2), cv::Point(size)}) = cv::Scalar(220, 220, 220);
  return bgr;
}

// Levels that lossy coding changes on average. A wrong flip or channel order changes over 50.
inline constexpr double kLossyLevels = 6;

inline testing::AssertionResult LooksLike(const cv::Mat& actual, const cv::Mat& expected,
                                          double levels = kLossyLevels) {
  if (actual.size() != expected.size() || actual.type() != expected.type()) {
    return testing::AssertionFailure()
           << actual.size() << " of type " << actual.type() << " is not " << expected.size()
           << " of " << expected.type();
  }
  const double mean = cv::norm(actual, expected, cv::NORM_L1) /
                      static_cast<double>(actual.total() * actual.channels());
  if (mean <= levels) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "differs by " << mean << " levels on average";
}

inline auto IsRefusedWith(const std::string& words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

// Gives each test a folder of its own.
class MediaTest : public testing::Test {
 protected:
  MediaTest() {
    std::string name = testing::TempDir() + "ventral-media-XXXXXX";
    folder_ = mkdtemp(name.data());
  }
  ~MediaTest() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path Path(const std::string& name) const { return folder_ / name; }

  std::filesystem::path Write(const std::string& name, const std::string& bytes) const {
    std::ofstream(Path(name), std::ios::binary) << bytes;
    return Path(name);
  }

  static std::string Read(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
  }

  // Runs a command in the folder, with `name`, the file that it makes, as its last word.
  std::filesystem::path Make(const std::string& words, const std::string& name) const {
    const std::string command =
        "cd '" + folder_.string() + "' && " + words + " " + name + " >/dev/null";
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
    return Path(name);
  }

  // The same for the ffmpeg program, where source.png holds `source`.
  std::filesystem::path Ffmpeg(const std::string& arguments, const std::string& name,
                               const cv::Mat& source = Quadrants()) const {
    WriteImage(Path("source.png"), source);
    return Make("ffmpeg -nostdin -v error -y " + arguments, name);
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace ventral
