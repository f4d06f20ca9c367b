#include "core/cortex/paper/paper.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include "core/cortex/kernels/matrix_product.h"
#include "core/cortex/kernels/neurons.h"

namespace ventral {

cv::Rect SheetShape::Field(int neuron) const {
  const auto start = [&](int place) {
    return cvRound(1.0 * place * (side_below - field_side) / (side - 1));
  };
  return {start(neuron % side), start(neuron / side), field_side, field_side};
}

cv::Mat PaperInput(const cv::Mat& bgr) {
  cv::Mat gray;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  const double scale = 1.0 * kPaperPixels / std::max(gray.cols, gray.rows);
  const cv::Size size(std::max(1, cvRound(gray.cols * scale)),
                      std::max(1, cvRound(gray.rows * scale)));
  cv::resize(gray, gray, size, 0, 0, cv::INTER_AREA);
  const cv::Scalar corners = cv::mean(std::vector{
      gray.at<uint8_t>(0, 0), gray.at<uint8_t>(0, size.width - 1),
      gray.at<uint8_t>(size.height - 1, 0), gray.at<uint8_t>(size.height - 1, size.width - 1)});
  cv::Mat input(kPaperPixels, kPaperPixels, CV_32F, corners);
  gray.convertTo(input({cv::Point(input.size() - size) / 2, size}), CV_32F);
  return input;
}

cv::Mat PaperV1Energies(const cv::Mat& input) {
  constexpr int kGaborSide = 7;
  std::vector<cv::Mat> sheets(kOrientations);
  for (int orientation = 0; orientation < kOrientations; ++orientation) {
    cv::filter2D(input, sheets[orientation], CV_32F, GaborFilter(kGaborSide, orientation, 0));
  }
  cv::Mat responses;
  cv::merge(sheets, responses);
  return responses.mul(responses);
}

cv::Mat SumFields(const SheetShape& shape, const std::vector<float>& weights,
                  const cv::Mat& below) {
  cv::Mat_<float> sums(shape.side, shape.side);
  for (int neuron = 0; neuron < shape.neurons(); ++neuron) {
    const cv::Rect field = shape.Field(neuron);
    sums(neuron) = WeighField(&weights[static_cast<size_t>(neuron) * shape.inputs()],
                              below.ptr<float>(field.y, field.x), field.width * shape.sheets_below,
                              field.height, below.step1());
  }
  return sums;
}

Surroundings::Surroundings(const cv::Mat& energies) : energies_(energies) {
  constexpr int kReach = kPaperHorizontalSide / 2;
  cv::Mat means;
  cv::reduce(energies.reshape(1, static_cast<int>(energies.total())), means, 1, cv::REDUCE_AVG);
  cv::copyMakeBorder(means.reshape(1, energies.rows), means_, kReach, kReach, kReach, kReach,
                     cv::BORDER_REFLECT);
}

float Surroundings::OwnShare(int x, int y, int sheet) const {
  return energies_.ptr<float>(y, x)[sheet] / energies_.channels();
}

void Surroundings::Copy(int x, int y, int sheet, float* values) const {
  for (int row = 0; row < kPaperHorizontalSide; ++row) {
    std::copy_n(&means_(y + row, x), kPaperHorizontalSide, values + row * kPaperHorizontalSide);
  }
  values[kPaperHorizontalInputs / 2] -= OwnShare(x, y, sheet);
}

float Surroundings::Weigh(int x, int y, int sheet, const float* weights) const {
  return WeighField(weights, &means_(y, x), kPaperHorizontalSide, kPaperHorizontalSide,
                    means_.step1()) -
         weights[kPaperHorizontalInputs / 2] * OwnShare(x, y, sheet);
}

cv::Mat NormalizeSheet(const cv::Mat& energies, const PaperHorizontal& horizontal) {
  const Surroundings surroundings(energies);
  cv::Mat responses(energies.size(), energies.type());
  auto* variances = responses.ptr<float>();
  size_t neuron = 0;
  for (int y = 0; y < energies.rows; ++y) {
    for (int x = 0; x < energies.cols; ++x) {
      for (int sheet = 0; sheet < energies.channels(); ++sheet, ++neuron) {
        const size_t set = neuron % horizontal.floors.size();
        variances[neuron] =
            horizontal.floors[set] +
            surroundings.Weigh(x, y, sheet, &horizontal.weights[set * kPaperHorizontalInputs]);
      }
    }
  }
  Divide(energies.ptr<float>(), neuron, variances);
  return responses;
}

cv::Mat RespondPaperV1(const PaperHorizontal& horizontal, const cv::Mat& input) {
  return NormalizeSheet(PaperV1Energies(input), horizontal);
}

cv::Mat RespondPaperArea(const SheetShape& shape, const PaperArea& area, const cv::Mat& below) {
  const cv::Mat sums = SumFields(shape, area.bottom_up, below);
  return NormalizeSheet(sums.mul(sums), area.horizontal);
}

std::vector<float> PaperSignature(const PaperCortex& weights, const cv::Mat& v4) {
  const cv::Mat centered = v4.reshape(1, kPaperV4.neurons()) - cv::Mat(weights.mean);
  std::vector<float> signature(weights.projection.size() / kPaperV4.neurons());
  MultiplyMatrices(weights.projection.data(), false, centered.ptr<float>(), false, signature.data(),
                   std::ssize(signature), 1, kPaperV4.neurons());
  cv::normalize(signature, signature);
  return signature;
}

}  // namespace ventral
