#include "core/learning/readout/cell_pairs.h"

#include "core/cortex/readout.h"
#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/recognition/views/colors.h"
#include "core/recognition/views/view_features.h"

namespace ventral {
namespace {

constexpr int kPatchCells = 10;
constexpr int kPatchPixels = kPatchCells * kCellPixels;
constexpr int kLooksPerObject = 2;
constexpr float kRoomShare = 0.12F;  // Clutter has to be told apart too.
// What voting has to bear: half a step of the pyramid and of the stored tilts, and half a cell.
constexpr float kMostZoom = 1.19F;
constexpr float kMostTiltDegrees = 15;
constexpr float kMostStretch = 0.2F;
constexpr float kMostTurnDegrees = 12;
constexpr float kSwingDegrees = 20;
constexpr float kGrayShare = 0.05F;  // Of both looks at once: a gray frame meets gray views.
constexpr float kStoredLight = 0.5F;

Activity Show(const TrainingSet& training_set, const Cortex& cortex, const Sprite& sprite,
              const Pose& pose, float light, bool gray, Random& random) {
  cv::Mat scene = PickBackdrop(training_set, {kPatchPixels, kPatchPixels}, random);
  Paste(sprite, pose, scene);
  Relight(scene, light, random);
  if (light > kStoredLight) Spoil(scene, random);
  return cortex.Respond(gray ? WithoutColor(scene) : scene);
}

bool IsInside(cv::Point cell) {
  return cv::Rect(1, 1, kPatchCells - 2, kPatchCells - 2).contains(cell);
}

// Pairs of cells that show the same spot of the object.
std::vector<std::pair<cv::Point, cv::Point>> MatchCells(const cv::Mat& mask, const Pose& first,
                                                        const Pose& second) {
  const Pose to_view = first.Inverse();
  const Pose to_mask = Pose::Similar(std::max(mask.cols, mask.rows), 0,
                                     {mask.cols / 2.0F - 0.5F, mask.rows / 2.0F - 0.5F});
  std::vector<std::pair<cv::Point, cv::Point>> pairs;
  for (int y = 1; y < kPatchCells - 1; ++y) {
    for (int x = 1; x < kPatchCells - 1; ++x) {
      const cv::Point2f spot = to_view(cv::Point2f(x + 0.5F, y + 0.5F) * kCellPixels);
      const cv::Point pixel = to_mask(spot);
      const cv::Point2f there = second(spot) / kCellPixels;
      const cv::Point cell(cvFloor(there.x), cvFloor(there.y));
      if (cv::Rect({}, mask.size()).contains(pixel) && mask.at<uint8_t>(pixel) > 127 &&
          IsInside(cell)) {
        pairs.emplace_back(cv::Point(x, y), cell);
      }
    }
  }
  return pairs;
}

// A thing's view, and the same a little further along its turn.
std::array<CutOut, 2> PickViews(const TrainingSet& training_set, int number, Random& random) {
  if (random.Chance(kRoomShare)) {
    const cv::Mat room = PickBackdrop(training_set, {160, 160}, random);
    const CutOut view{room, cv::Mat(room.size(), CV_8U, 255)};
    return {view, view};
  }
  const SyntheticObject thing(training_set, number, random);
  const float turn = random.Between(0, 360);
  const float further = turn + random.Within(kMostTurnDegrees);
  return {thing.View(turn), Reshade(thing.View(further, 0, random.Normal(kSwingDegrees)), random)};
}

void GatherObject(const TrainingSet& training_set, const Cortex& cortex, int number, Random& random,
                  CellPairs& pairs) {
  constexpr int kMostTries = 50;  // An object without area, such as a wire, leaves rows of zeros.
  const std::array<CutOut, 2> views = PickViews(training_set, number, random);
  const Sprite stored(views[0]);
  const Sprite seen(views[1]);
  const cv::Point2f center(kPatchPixels / 2.0F, kPatchPixels / 2.0F);
  int row = number * kPairsPerObject;
  for (int tries = 0; row < (number + 1) * kPairsPerObject && tries < kMostTries; ++tries) {
    const float size = (tries % 2 == 0 ? kCoarseCells : kFineCells) * kCellPixels;
    const float roam = (size - kPatchPixels) / 2 + 1.5F * kCellPixels;
    const float tilt = random.Chance(0.7F) ? random.Normal(8) : random.Within(180);
    const Pose first = Pose::Similar(size, tilt, {random.Within(roam), random.Within(roam)});
    // Verification sees its object nearly aligned, so mild changes are the more common.
    const float amount = random.Between(0.2F, 1.15F);
    const float zoom = std::pow(kMostZoom, amount * random.Within(1));
    const float lean = amount * random.Within(kMostTiltDegrees);
    const Pose change = Pose::Similar(zoom, lean, {random.Within(4), random.Within(4)});
    const Pose second = change * PickStretch(amount * kMostStretch, random) * first;
    const Pose to_patch = Pose::Similar(1, 0, center);
    auto cells = MatchCells(views[0].mask, to_patch * first, to_patch * second);
    if (cells.empty()) continue;
    const bool gray = random.Chance(kGrayShare);
    const Activity a =
        Show(training_set, cortex, stored, to_patch * first, kStoredLight, gray, random);
    const Activity b = Show(training_set, cortex, seen, to_patch * second, 1, gray, random);
    for (int taken = 0; taken < kPairsPerObject / kLooksPerObject && !cells.empty() &&
                        row < (number + 1) * kPairsPerObject;
         ++taken, ++row) {
      std::swap(cells[random.Below(cells.size())], cells.back());
      const auto [here, there] = cells.back();
      cells.pop_back();
      CopyReadoutInputs(a, here.x, here.y, pairs.stored.row(row).data());
      CopyReadoutInputs(b, there.x, there.y, pairs.seen.row(row).data());
    }
  }
}

}  // namespace

CellPairs GatherCellPairs(const TrainingSet& training_set, const Cortex& cortex, int things,
                          uint64_t seed, const Progress& progress) {
  const Eigen::Index rows = Eigen::Index{things} * kPairsPerObject;
  CellPairs pairs{ByteMatrix::Zero(rows, kReadoutInputs), ByteMatrix::Zero(rows, kReadoutInputs)};
  ForEachSeeded(things, seed, "readout examples", progress, [&](int number, Random& random) {
    GatherObject(training_set, cortex, number, random, pairs);
  });
  return pairs;
}

}  // namespace ventral
