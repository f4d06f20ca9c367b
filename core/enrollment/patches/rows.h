#pragma once

// What a transformer does to each row of a matrix, vectorized for the processor at hand. Rows hold
// a multiple of 16 numbers.

#include <opencv2/core/mat.hpp>

namespace ventral {

// value = least + step * byte, with the (least, step) of the byte's row.
struct ByteRows {
  ByteRows(int rows, int columns) : bytes(rows, columns), ranges(rows, 2) {}

  cv::Mat1b bytes;
  cv::Mat1f ranges;
};

// Writes the rows from `first` on.
void RoundRows(const cv::Mat1f& values, int first, ByteRows& rounded);

// Turns weights . bytes into weights . values + bias, given each output's sum of weights.
void RestoreRows(const cv::Mat1f& ranges, const cv::Mat1f& sums, const cv::Mat1f& biases,
                 cv::Mat1f& products);

// gain * (x - mean) / deviation + bias.
cv::Mat1f LayerNorm(const cv::Mat1f& values, const cv::Mat1f& gains, const cv::Mat1f& biases);

void Gelu(cv::Mat1f& values);

// Of each row's first `columns` values. The others get no weight.
void Softmax(cv::Mat1f& values, int columns);

// a b, or a b^T, of continuous matrices.
cv::Mat1f Product(const cv::Mat1f& a, const cv::Mat1f& b);
cv::Mat1f DotProducts(const cv::Mat1f& a, const cv::Mat1f& b);

}  // namespace ventral
