#pragma once

// The source paper's model to the letter. docs/paper.md lists the choices where it is silent.

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/cortex/gabor.h"
#include "core/cortex/kernels/dense.h"

namespace ventral {

inline constexpr int kPaperPixels = 128;
inline constexpr int kPaperHorizontalSide = 21;
inline constexpr int kPaperHorizontalInputs = kPaperHorizontalSide * kPaperHorizontalSide;

// A square sheet of neurons, each over a square receptive field in the area below.
struct SheetShape {
  int side;
  int field_side;
  int side_below;
  int sheets_below;

  [[nodiscard]] constexpr int neurons() const { return side * side; }
  [[nodiscard]] constexpr int inputs() const { return field_side * field_side * sheets_below; }

  // Fields are spread evenly, with the outermost touching the edges of the area below.
  [[nodiscard]] cv::Rect Field(int neuron) const;
};

inline constexpr SheetShape kPaperV2{104, 21, kPaperPixels, kOrientations};
inline constexpr SheetShape kPaperV4{80, 41, kPaperV2.side, 1};

// h and sigma^2. In V2 and V4 each neuron has its own, and in V1 each orientation.
struct PaperHorizontal {
  std::vector<float> weights;  // kPaperHorizontalInputs for each.
  std::vector<float> floors;

  static void Fields(auto& self, auto& visit) { visit(self.weights, self.floors); }
};

struct PaperArea {
  std::vector<float> bottom_up;  // One row a neuron; none is negative.
  PaperHorizontal horizontal;

  static void Fields(auto& self, auto& visit) { visit(self.bottom_up, self.horizontal); }
};

struct PaperCortex {
  PaperHorizontal v1;
  PaperArea v2, v4;
  std::vector<float> mean;        // Of each V4 neuron.
  std::vector<float> projection;  // From V4 less its mean to a signature, one row a number.

  static void Fields(auto& self, auto& visit) {
    visit(self.v1, self.v2, self.v4, self.mean, self.projection);
  }
};

// All sheets below are CV_32F, with a channel for each orientation in V1.

// The picture in gray, fitted into kPaperPixels a side and padded with the mean of its corners.
cv::Mat PaperInput(const cv::Mat& bgr);

// L^2 of the six Gabor filters.
cv::Mat PaperV1Energies(const cv::Mat& input);

// y = sum(w * x) for each neuron.
cv::Mat SumFields(const SheetShape& shape, const std::vector<float>& weights, const cv::Mat& below);

// The Ln^2 that the neurons of a sheet see.
class Surroundings {
 public:
  explicit Surroundings(const cv::Mat& energies);

  // The mean energy of each place around (x, y), less the share of the neuron in `sheet` itself.
  // Writes kPaperHorizontalInputs values.
  void Copy(int x, int y, int sheet, float* values) const;

  // The sum of those values times `weights`.
  [[nodiscard]] float Weigh(int x, int y, int sheet, const float* weights) const;

 private:
  [[nodiscard]] float OwnShare(int x, int y, int sheet) const;

  cv::Mat energies_;
  cv::Mat_<float> means_;  // With a mirrored border.
};

// R = L^2 / (sum(h * Ln^2) + sigma^2) for each neuron.
cv::Mat NormalizeSheet(const cv::Mat& energies, const PaperHorizontal& horizontal);

cv::Mat RespondPaperV1(const PaperHorizontal& horizontal, const cv::Mat& input);
cv::Mat RespondPaperArea(const SheetShape& shape, const PaperArea& area, const cv::Mat& below);

// A unit vector that stands for the whole picture.
std::vector<float> PaperSignature(const PaperCortex& weights, const cv::Mat& v4);

}  // namespace ventral
