#pragma once

// What neurons do after their weighted sums, vectorized for the processor at hand.

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/cortex/cell.h"
#include "core/cortex/sheet.h"

namespace ventral {

// A neuron has a horizontal weight for each of the 3 x 3 columns around it, its own included. The
// neurons of one such column share that weight.
inline constexpr int kHorizontalColumns = 9;

struct HorizontalWeights {
  std::vector<float> weights;  // h, as [neighboring column, row by row][neuron].
  std::vector<float> floors;   // sigma^2, one a neuron.

  static void Fields(auto& self, auto& visit) { visit(self.weights, self.floors); }
};

// V1's columns hold this many neurons for form, then as many for color.
inline constexpr int kFormNeurons = 8;
inline constexpr int kV1Neurons = 2 * kFormNeurons;
inline constexpr int kSimpleCells = 2 * kV1Neurons;

// Writes L^2 for `count` columns, each from `pool` consecutive rows of responses: the sum of the
// squares of the positive ones. `neurons` is a multiple of 16.
void PoolRectified(const float* responses, int count, int pool, int neurons, float* energies);

// The mean L^2 of each column, with the border repeating the edge.
Sheet<float> MeanEnergies(const Sheet<float>& energies);

// Divisive normalization, R = L^2 / (sum(h * Ln^2) + sigma^2). Ln^2 is a neighboring column's mean
// energy, less the neuron's own share. Writes gain * sqrt(R) to each column's first neurons.
void Normalize(const Sheet<float>& energies, const HorizontalWeights& horizontal, float gain,
               Sheet<uint8_t>& output);

// The same where all horizontal weights are equal, from each column's sums, row by row.
void NormalizeEvenly(const float* responses, float floor, float gain, Sheet<uint8_t>& output);

// The same equation for `count` neurons, a multiple of 16: turns each one's variance into R.
void Divide(const float* energies, size_t count, float* variances);

// sum(w * x) over a field of `rows` rows of `width` values, at least 16, which lie `pitch` apart.
float WeighField(const float* weights, const float* field, int width, int rows, size_t pitch);

// Fills V1's color neurons from one BGR pixel a column: six rectified opponent pairs divided by
// intensity, and two luminances that saturate at different levels.
void RespondToColor(const cv::Mat& colors, Sheet<uint8_t>& v1);

// V1's simple cells, from its filters' responses and a BGR pixel at each place. The filters' sums
// are divided by the root of the energy around them, and three opponent colors take the places of
// the finest filters. Writes gain times the positive parts, and then the negative ones.
void RespondInPhase(const Sheet<float>& filtered, const cv::Mat& colors, float gain,
                    Sheet<uint8_t>& output);

// Scales each row of values to unit length and rounds it. A row fills a cell, and a tail if any.
void MakeCells(const float* values, int count, Cell* cells, Cell* tails = nullptr);

}  // namespace ventral
