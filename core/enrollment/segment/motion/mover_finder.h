#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "core/enrollment/segment/color_model.h"
#include "core/enrollment/segment/motion/plate.h"
#include "core/enrollment/segment/motion/sweep.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {

// Tells what moves from the scene behind it, in aligned pictures.
//
// The middle of a turning object never uncovers the scene, so no average of the pictures shows the
// empty scene. Instead the masks and the plate are found in turns: a first guess from colors, a
// plate from what those masks leave uncovered, better masks from plate and colors, and so on.
class MoverFinder {
 public:
  // Learns from `keys`, in which the sweep was found.
  MoverFinder(const Pictures& keys, const Sweep& sweep);

  [[nodiscard]] cv::Mat Find(const cv::Mat& picture) const;

 private:
  // The scene repeats itself from picture to picture, and a turning object hardly does. These
  // weights let a pixel's color count toward one or the other even where a mask is wrong.
  struct ColorWeights {
    cv::Mat novel;
    cv::Mat repeated;
  };

  void WeighByRepetition(const Masks& core_colored);
  void Relearn();
  [[nodiscard]] cv::Mat FindInArea(const cv::Mat& part) const;

  // Everything below covers only `area_` of a picture.
  cv::Rect area_;
  Pictures keys_;
  cv::Mat changing_;
  cv::Mat reach_;  // Where the object can be.
  cv::Mat depth_;
  cv::Mat centrality_;
  std::vector<ColorWeights> weights_;

  std::optional<ColorOdds> odds_;
  std::optional<Plate> plate_;
  cv::Mat plate_weight_;  // CV_32FC1: how much a match with the plate says.
  cv::Mat prior_;         // CV_32FC1: log odds for the object before looking at a picture.
};

}  // namespace ventral
