#include "tests/core/enrollment/studio.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "core/media/image.h"
#include "core/media/video/video_writer.h"

namespace ventral {

cv::Mat Room(uint64_t seed, cv::Size size) {
  cv::RNG random(seed);
  cv::Mat room(size, CV_8UC3, cv::Scalar::all(150));
  for (int i = 0; i < size.area() / 400; ++i) {
    const cv::Rect box{random.uniform(-20, size.width), random.uniform(-20, size.height),
                       random.uniform(8, 50), random.uniform(8, 50)};
    const cv::Vec3i tint{random.uniform(-15, 15), random.uniform(-15, 15), random.uniform(-15, 15)};
    const int level = random.uniform(50, 220);
    cv::rectangle(room, box, cv::Scalar(level + tint[0], level + tint[1], level + tint[2]),
                  cv::FILLED);
  }
  cv::GaussianBlur(room, room, {3, 3}, 0.7);
  return room;
}

Take Mug::Before(const cv::Mat& backdrop, double degrees) const {
  Take shot{backdrop.clone(), cv::Mat::zeros(backdrop.size(), CV_8UC1)};
  const auto paint = [&](cv::Point from, cv::Point to, const cv::Scalar& color) {
    cv::rectangle(shot.bgr, middle + from, middle + to, color, cv::FILLED);
    cv::rectangle(shot.truth, middle + from, middle + to, 255, cv::FILLED);
  };
  const double turn = degrees * CV_PI / 180;
  const int half_height = radius * 3 / 2;
  paint({0, -radius / 2}, {cvRound(1.5 * radius * std::sin(turn)), radius / 2}, body);
  for (int x = -radius; x <= radius; ++x) {
    const double facing = std::asin(x / (radius + 1.0));
    const double around = std::fmod(facing - turn + 20 * CV_PI, 2 * CV_PI);
    const double light = 0.7 + 0.3 * std::cos(facing);
    paint({x, -half_height}, {x, half_height}, body * light);
    const int stripe = cvRound(half_height * (0.2 + around / 10));
    if (std::sin(around * around / 2) > 0) paint({x, -stripe}, {x, stripe}, stripes * light);
  }
  return shot;
}

double MaskOverlap(const ChosenView& view, const cv::Mat& truth) {
  cv::Mat placed = cv::Mat::zeros(truth.size(), CV_8UC1);
  cv::resize(view.cut_out.mask, placed(view.box), view.box.size(), 0, 0, cv::INTER_NEAREST);
  return static_cast<double>(cv::countNonZero(placed & truth)) / cv::countNonZero(placed | truth);
}

StudioTest::StudioTest() {
  cv::setNumThreads(0);
  std::string name = ::testing::TempDir() + "ventral-enrollment-XXXXXX";
  folder_ = mkdtemp(name.data());
}

StudioTest::~StudioTest() { std::filesystem::remove_all(folder_); }

std::filesystem::path StudioTest::Film(int frames, const std::function<Take(int)>& shoot) {
  std::filesystem::path path = folder_ / "video.mp4";
  const cv::Size size = shoot(0).bgr.size();
  VideoWriter writer(path, size, 15);
  cv::RNG random(1);
  cv::Mat noise(size, CV_8UC3);
  truths_.clear();
  for (int i = 0; i < frames; ++i) {
    const Take shot = shoot(i);
    random.fill(noise, cv::RNG::UNIFORM, 0, 6);
    writer.Write(shot.bgr + noise);
    truths_.push_back(shot.truth);
  }
  writer.Finish();
  return path;
}

std::filesystem::path StudioTest::Photograph(const Take& shot) {
  std::filesystem::path path = folder_ / (std::to_string(truths_.size()) + ".png");
  WriteImage(path, shot.bgr);
  truths_.push_back(shot.truth);
  return path;
}

double StudioTest::WorstOverlap(const Enrollment& enrollment) const {
  double worst = 1;
  for (const ChosenView& view : enrollment.views) {
    const int shot = view.source.extension() == ".png" ? std::stoi(view.source.stem()) : view.frame;
    worst = std::min(worst, MaskOverlap(view, truths_.at(shot)));
  }
  return worst;
}

}  // namespace ventral
