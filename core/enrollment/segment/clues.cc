#include "core/enrollment/segment/clues.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/numeric/parallel_for.h"
#include "core/enrollment/patches/rows.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr size_t kPartners = 4;       // Pictures that each is compared with.
constexpr float kChanceShare = 0.9F;  // Of a patch's match in unrelated photos.
constexpr float kAnywhere = 0.15F;    // The background's weight within the border.
// How fast the prior falls from the middle. People aim a video better than a snapshot.
constexpr float kVideoFalloff = 3;
constexpr float kSnapshotFalloff = 0.5F;
constexpr float kUnsweptShare = 0.05F;  // Of the prior, where nothing moves.
constexpr double kPointReach = 1.3;     // Patches. With less, a click means only a print or a face.

cv::Mat1f BestOfRows(const cv::Mat1f& similarities) {
  cv::Mat1f best;
  cv::reduce(similarities, best, 1, cv::REDUCE_MAX);
  return best;
}

// The mean of each patch's best matches in a few parts of the unrelated ones. Blank areas match
// well everywhere.
cv::Mat1f ChanceMatches(const Patches& picture, const cv::Mat1f& unrelated) {
  constexpr int kParts = 4;
  cv::Mat1f sum(picture.vectors.rows, 1, 0.0F);
  const int rows = unrelated.rows / kParts;
  for (int part = 0; part < kParts; ++part)
    sum += BestOfRows(
        DotProducts(picture.vectors, unrelated.rowRange(part * rows, (part + 1) * rows)));
  return sum / kParts;
}

cv::Mat1f SharedMap(const std::vector<Patches>& pictures, size_t at, const cv::Mat1f& unrelated) {
  const Patches& picture = pictures[at];
  const size_t partners = std::min(kPartners, pictures.size() - 1);
  if (partners == 0) return {picture.grid(), 1.0F};
  cv::Mat1f best(picture.vectors.rows, 1, 0.0F);
  cv::Mat1f on_border = best.clone();
  for (size_t k = 1; k <= partners; ++k) {
    const Patches& other = pictures[(at + k * pictures.size() / (partners + 1)) % pictures.size()];
    const cv::Mat1f similarities = DotProducts(picture.vectors, other.vectors);
    const cv::Mat border = cv::repeat(BorderMap(other.grid()).reshape(1, 1), similarities.rows, 1);
    best += BestOfRows(similarities) / partners;
    on_border += BestOfRows(similarities.mul(border)) / partners;
  }
  constexpr double kWeakestMatch = 0.1;
  const cv::Mat chance =
      cv::max(cv::Mat(kChanceShare * ChanceMatches(picture, unrelated)), cv::Mat(on_border));
  return picture.AsMap((best - chance) / cv::max(best, kWeakestMatch));
}

// The share of each patch that the box covers.
cv::Mat1f BoxMap(cv::Rect box, cv::Size grid) {
  const cv::Size2d patch(1.0 * kMarksSize.width / grid.width,
                         1.0 * kMarksSize.height / grid.height);
  cv::Mat1f map(grid);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x)
      map(y, x) =
          (cv::Rect2d({x * patch.width, y * patch.height}, patch) & cv::Rect2d(box)).area() /
          patch.area();
  }
  return map;
}

}  // namespace

bool Sightings::marked() const { return !std::ranges::all_of(marks, &Marks::empty); }

cv::Mat1f BorderMap(cv::Size grid) { return AsWeights(BorderBand(grid, 1), grid); }

cv::Mat1f MarksMap(const Marks& marks, cv::Size grid) {
  cv::Mat1f map(grid, 0.0F);
  for (const cv::Point point : marks.points) map(PatchAt(point, grid)) = 1;
  cv::GaussianBlur(map, map, {}, kPointReach);
  if (marks.box) map += BoxMap(*marks.box, grid).mul(BoxMap(*marks.box, grid));
  return map;
}

cv::Point PatchAt(cv::Point point, cv::Size grid) {
  return ScaleBox({point, cv::Size(1, 1)}, kMarksSize, grid).tl();
}

Clues GatherClues(const Sightings& sightings, const cv::Mat1f& unrelated) {
  const size_t count = sightings.patches.size();
  const bool marked = sightings.marked();
  // The rim of a sweep shows the scene most of the time, and its middle the object.
  const cv::Mat depth = sightings.motion.sweep.empty() ? cv::Mat() : Depth(sightings.motion.sweep);
  Clues clues{Maps(count), Maps(count), Maps(count), Maps(count)};
  ParallelFor(count, [&](size_t i) {
    const cv::Mat1f& person = sightings.patches[i].person;
    const cv::Size grid = person.size();
    cv::Mat1f& object = clues.object[i];
    cv::Mat1f& background = clues.background[i] = BorderMap(grid) + kAnywhere + person;
    const bool aimed = (sightings.video || count == 1) && !marked;
    cv::Mat1f& prior = clues.prior[i] = Centrality(grid, aimed ? kVideoFalloff : kSnapshotFalloff);
    clues.shared[i] = SharedMap(sightings.patches, i, unrelated);
    if (marked) {
      object = MarksMap(sightings.marks[i], grid);
      if (!sightings.marks[i].empty()) prior = object.clone();
      if (const std::optional<cv::Rect>& box = sightings.marks[i].box)
        cv::pow(1 - BoxMap(*box, grid), 2, background);
      return;
    }

    if (sightings.motion.sweep.empty()) {
      cv::blur(cv::max(clues.shared[i], 0).mul(1 - person), object, {3, 3});
      cv::pow(object.mul(prior), 2, object);
    } else {
      const cv::Mat1f swept = AsWeights(sightings.motion.sweep, grid);
      object = Resize(depth.mul(depth), grid)
                   .mul(prior)
                   .mul(1 - person)
                   .mul(AsWeights(~sightings.motion.vacated[i], grid));
      background += 1 - swept;
      prior = prior.mul(swept + kUnsweptShare);
    }
  });
  return clues;
}

}  // namespace ventral
