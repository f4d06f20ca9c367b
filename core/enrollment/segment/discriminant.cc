#include "core/enrollment/segment/discriminant.h"

#include <opencv2/core.hpp>

#include "core/enrollment/patches/rows.h"

namespace ventral {

Discriminant::Discriminant(std::span<const Patches> pictures)
    : pictures_(pictures), covariance_(kPatchNumbers, kPatchNumbers, 0.0F) {
  Maps alike;
  for (const Patches& picture : pictures) {
    covariance_ += Product(picture.vectors.t(), picture.vectors) /
                   (1.0 * picture.vectors.rows * pictures.size());
    alike.emplace_back(picture.grid(), 1.0F);
  }
  const cv::Mat1f mean = Means(alike, 1).row(0);
  covariance_ -= mean.t() * mean;
}

cv::Mat1f Discriminant::Means(const Maps& weights, float own_share) const {
  constexpr double kLeastWeight = 1e-9;
  cv::Mat1f own(weights.size(), kPatchNumbers, 0.0F);
  std::vector<float> counts(weights.size());
  for (int i = 0; i < own.rows; ++i) {
    const double total = cv::sum(weights[i])[0];
    if (total < kLeastWeight) continue;
    own.row(i) += Product(weights[i].reshape(1, 1), pictures_[i].vectors) / total;
    counts[i] = 1;
  }
  cv::Mat sum;
  cv::reduce(own, sum, 0, cv::REDUCE_SUM);
  const double count = cv::sum(counts)[0];
  cv::Mat1f means(own.size());
  for (int i = 0; i < own.rows; ++i)
    means.row(i) =
        (sum - (1 - own_share) * own.row(i)) / (count - (1 - own_share) * counts[i] + kLeastWeight);
  return means;
}

Maps Discriminant::Score(const Maps& object, const Maps& background, float ridge,
                         float own_share) const {
  constexpr double kTiny = 1e-6;
  const cv::Mat1f origins = Means(background, 1);
  const cv::Mat1f differences = Means(object, own_share) - origins;
  const cv::Mat1f axes =
      Product(differences,
              cv::Mat(covariance_ + cv::Mat1f::eye(covariance_.size()) * (ridge / kPatchNumbers))
                  .inv(cv::DECOMP_CHOLESKY));
  Maps scores;
  for (int i = 0; i < axes.rows; ++i) {
    const cv::Mat1f axis = axes.row(i) / (axes.row(i).dot(differences.row(i)) + kTiny);
    scores.push_back(
        pictures_[i].AsMap(DotProducts(pictures_[i].vectors, axis) - axis.dot(origins.row(i))));
  }
  return scores;
}

}  // namespace ventral
