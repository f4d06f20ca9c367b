#pragma once

#include <span>
#include <vector>

#include "core/enrollment/patches/patch_reader.h"

namespace ventral {

// One map for each of a run of pictures.
using Maps = std::vector<cv::Mat1f>;

// Fisher's linear discriminant between an object and its background, over all the pictures at once.
// It refers to the patches.
class Discriminant {
 public:
  explicit Discriminant(std::span<const Patches> pictures);

  // Scores each patch x by w . (x - b), where w = (C + ridge * c I)^-1 (o - b), scaled to give o a
  // score of 1. o and b are the means of the patches, weighted by `object` and `background`, C is
  // the covariance of all, and c the mean variance of unit vectors. A small ridge picks out what is
  // most peculiar to the object, and a large one takes in all that resembles it.
  // For its own scores, a picture counts in o by `own_share`, which is above 0. With a small one, a
  // thing that stands by the object in only that picture cannot vouch for itself.
  [[nodiscard]] Maps Score(const Maps& object, const Maps& background, float ridge,
                           float own_share) const;

 private:
  // A row for each picture. All others with any weight count the same.
  [[nodiscard]] cv::Mat1f Means(const Maps& weights, float own_share) const;

  std::span<const Patches> pictures_;
  cv::Mat1f covariance_;
};

}  // namespace ventral
