// Generated media for the tests that are not in C++.
#include <iostream>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/base/current_error.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/solid.h"
#include "core/media/image.h"
#include "core/recognition/views/backdrop.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

const cv::Size kSize(640, 480);

// The solids in a row, each turned and tilted in its own way.
void WriteScene(const std::string& path, const std::vector<std::string>& solids) {
  cv::Mat bgr = GenerateBackdrop(kSize, 3) * 0.45;
  cv::GaussianBlur(bgr, bgr, {}, 5);
  const float step = 1.0F * kSize.width / solids.size();
  for (size_t i = 0; i < solids.size(); ++i) {
    const float side = i % 2 == 0 ? 1 : -1;
    Paste(Sprite(Solid(std::stoi(solids[i])).Render(40 + 70 * i, 240)),
          Pose::Similar(190, 8 * side, {step * (i + 0.5F), 250 + 55 * side}), bgr);
  }
  WriteImage(path, bgr);
}

}  // namespace
}  // namespace ventral::testing

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 4 && words[0] == "turn") {
      ventral::testing::WriteTurnVideo(words[1], std::stoi(words[2]), std::stoi(words[3]),
                                       ventral::testing::kSize);
    } else if (words.size() >= 2 && words[0] == "scene") {
      ventral::testing::WriteScene(words[1], {words.begin() + 2, words.end()});
    } else {
      std::cerr << "usage: ventral-test-media (turn VIDEO SOLID FRAMES | scene IMAGE [SOLID]...)\n";
      return 2;
    }
    return 0;
  } catch (...) {
    std::cerr << ventral::CurrentError().what() << '\n';
    return 1;
  }
}
