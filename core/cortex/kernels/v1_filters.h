#pragma once

#include <opencv2/core/mat.hpp>

#include "core/cortex/kernels/dense.h"
#include "core/cortex/kernels/neurons.h"

namespace ventral {

// Even, so that filters center between pixels as columns do.
inline constexpr int kV1FilterSide = 8;
inline constexpr int kV1Stride = 4;  // Pixels from one V1 column to the next.

// These apply V1's filters at every second pixel of a gray picture, 2 x 2 places a column. They
// read 3 pixels past each side of it, and so take it with that border. Dense could do the same,
// but with so few neurons it would wait for its loads, and here the places share theirs.

// Writes each place's responses.
void FilterPlaces(const Dense& filters, const cv::Mat& bordered, Sheet<float>& responses);

// Writes each column's L^2: the squares of the even and the odd filters, at all its places.
void FilterColumns(const Dense& filters, const cv::Mat& bordered, Sheet<float>& energies);

}  // namespace ventral
