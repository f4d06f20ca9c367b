#include "core/enrollment/patches/patch_reader.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <opencv2/core.hpp>

#include "core/base/embedded_file.h"
#include "core/base/installation.h"
#include "core/enrollment/patches/rows.h"
#include "core/enrollment/patches/tensors.h"
#include "core/enrollment/segment/picture.h"

VENTRAL_EMBED_FILE(ventral_patch_statistics, VENTRAL_PATCH_STATISTICS);

namespace ventral {
namespace {

constexpr int kUnrelatedPatches = 2048;
constexpr int kFewestAcross = 4;  // Patches: a border, and something within it.

void NormalizeRows(const cv::Mat1f& matrix) {
  for (int i = 0; i < matrix.rows; ++i) {
    cv::Mat row = matrix.row(i);
    cv::normalize(row, row);
  }
}

}  // namespace

std::shared_ptr<const PatchReader> PatchReader::Open(const std::filesystem::path& dinov2) {
  static std::mutex mutex;
  static std::filesystem::path folder;
  static std::shared_ptr<const PatchReader> reader;
  const std::scoped_lock lock(mutex);
  if (!reader || folder != dinov2) {
    reader = std::make_shared<const PatchReader>(dinov2.empty() ? ShippedDinoFolder() : dinov2);
    folder = dinov2;
  }
  return reader;
}

PatchReader::PatchReader(const std::filesystem::path& dinov2) : dino_(dinov2) {
  const Tensors fitted({ventral_patch_statistics, ventral_patch_statistics_end});
  mean_ = fitted.Get("mean", 1, kDinoWidth);
  axes_ = fitted.Get("axes", kDinoWidth, kPatchNumbers);
  unrelated_ = fitted.Get("unrelated", kUnrelatedPatches, kPatchNumbers);
  person_ = fitted.Get("person", kPatchNumbers + 1, 1);
}

Patches PatchReader::Read(const cv::Mat& bgr, int batches) const {
  const int most = batches * kDinoBatch - 1;
  const int columns = std::clamp(cvRound(std::sqrt(1.0 * most * bgr.cols / bgr.rows)),
                                 kFewestAcross, most / kFewestAcross);
  const cv::Size grid(columns, most / columns);
  const cv::Mat1f tokens = dino_.Tokens(Resize(bgr, grid * kDinoPatchPixels));
  NormalizeRows(tokens);
  Patches patches{Product(tokens - cv::repeat(mean_, tokens.rows, 1), axes_), {}};
  NormalizeRows(patches.vectors);
  cv::Mat odds_against;
  cv::exp(-(Product(patches.vectors, person_) + person_(kPatchNumbers)), odds_against);
  patches.person = 1 / (1 + odds_against.reshape(1, grid.height));
  return patches;
}

}  // namespace ventral
