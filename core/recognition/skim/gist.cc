#include "core/recognition/skim/gist.h"

#include <algorithm>
#include <array>
#include <opencv2/core/saturate.hpp>

#include "core/cortex/kernels/batches.h"
#include "core/recognition/verify/alignment.h"

namespace ventral {
namespace {

constexpr int kItNumbers = 2 * kCellNumbers;
// These bring both kinds of gist to about the length of a cell.
constexpr float kSquareGain = 0.25F;
constexpr float kViewGain = 10;

void CopyCell(const Cell& cell, const Cell& tail, uint8_t* inputs) {
  std::ranges::copy(tail.numbers, std::ranges::copy(cell.numbers, inputs).out);
}

Cell Round(const float* values, float gain) {
  Cell cell{};
  for (int i = 0; i < kCellNumbers; ++i)
    cell.numbers[i] = std::clamp(cvRound(values[i] * gain) + kCellZero, 1, 2 * kCellZero - 1);
  return cell;
}

}  // namespace

std::vector<uint8_t> GistInputs(const ViewFeatures& view) {
  std::vector<uint8_t> inputs(kGistInputs, kCellZero);
  for (size_t i = 0; i < view.it.size(); ++i) {
    const cv::Point at(view.it[i].x + kGistSide / 2, view.it[i].y + kGistSide / 2);
    if (!at.inside({0, 0, kGistSide, kGistSide})) continue;
    CopyCell(view.it[i].cell, view.it_tails[i],
             &inputs[(at.y * size_t{kGistSide} + at.x) * kItNumbers]);
  }
  return inputs;
}

std::vector<CellBlock> GistReader::File(std::span<const ViewFeatures* const> views) const {
  std::vector<CellBlock> blocks;
  std::vector<uint8_t> inputs(size_t{kBlockCells} * kGistInputs);
  std::array<std::array<float, kCellNumbers>, kBlockCells> sums{};
  for (size_t first = 0; first < views.size(); first += kBlockCells) {
    const std::span some =
        views.subspan(first, std::min<size_t>(kBlockCells, views.size() - first));
    for (size_t i = 0; i < some.size(); ++i)
      std::ranges::copy(GistInputs(*some[i]), &inputs[i * kGistInputs]);
    axes_.Apply(inputs.data(), kBlockCells, sums[0].data());
    CellBlock& block = blocks.emplace_back();
    for (int lane = 0; lane < std::ssize(some); ++lane) {
      const Pattern& it = some[lane]->it;
      const float gain = kViewGain / (it.size() + kPriorCells);
      const float chance = it.empty() ? 0 : it[0].chance;
      block.Set(lane, Round(sums[lane].data(), gain),
                cvRound(chance * it.size() * gain * kSquareGain));
    }
  }
  return blocks;
}

CellGrid GistReader::Read(const CellGrid& it, int step) const {
  Sheet<uint8_t> inputs(it.columns, it.rows, kItNumbers);
  for (int y = 0, i = 0; y < it.rows; ++y) {
    for (int x = 0; x < it.columns; ++x, ++i) CopyCell(it.cells[i], it.tails[i], inputs.At(x, y));
  }
  CellGrid gists{(it.columns - kGistSide) / step + 1, (it.rows - kGistSide) / step + 1, {}};
  const Field square = FieldIn(inputs, 0, kGistSide, step);
  Convolve<float>(axes_, {{&square, 1}, gists.columns}, gists.rows,
                  [&](const float* sums, int /*x*/, int /*y*/, int count) {
                    for (; count > 0; --count, sums += kCellNumbers)
                      gists.cells.push_back(Round(sums, kSquareGain));
                  });
  return gists;
}

}  // namespace ventral
