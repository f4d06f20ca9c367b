#pragma once

#include <span>
#include <vector>

#include "core/cortex/cell.h"

// k-means on the unit sphere.
namespace ventral {

// For each cell, the number of the most similar center.
std::vector<int> NearestCenters(std::span<const Cell> cells, std::span<const Cell> centers);

// Moves each center to the mean of the cells that are nearest to it, `rounds` times.
void RefineCenters(std::span<const Cell> cells, int rounds, std::span<Cell> centers);

}  // namespace ventral
