#include "core/recognition/skim/skim.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/numeric/parallel_for.h"
#include "core/base/numeric/prefetch.h"
#include "core/recognition/verify/alignment.h"

namespace ventral {
namespace {

constexpr float kSmallestShare = 0.5F;  // Of the frame's shorter side. It takes most of the time.
constexpr float kSizeStep = 1.7F;       // IT bears the 30% error that this leaves.
constexpr int kSquareStep = 2;          // In cells. A slide reaches those between.
constexpr int kOverhang = 2;            // Cells of a square that may lie outside the frame.
constexpr int kPatchSide = kGistSide + 2;
constexpr float kSquareCrowdShare = 0.3F;  // Of a square's neighbors' mean, taken off them.
constexpr size_t kComparedLeads = 200;

// IT's cells of a frame, or of a part, at one size.
struct Level {
  CellGrid it;
  Pose to_frame;  // From its columns and rows.
  CellGrid gists;
};

// A view whose gist is like that of a square.
struct Lead {
  float strength;
  uint32_t view;
  const Level* level;
  int square;
  Pose pose = {};
};

// A part of a grid, which may reach past it. Nothing matches there.
CellGrid Cut(const CellGrid& grid, const cv::Rect& part) {
  Cell nothing{};
  nothing.numbers.fill(kCellZero);
  CellGrid cut{part.width, part.height, std::vector(part.area(), nothing),
               std::vector(part.area(), nothing)};
  const cv::Rect inside = part & cv::Rect({}, SizeOf(grid));
  for (int y = inside.y; y < inside.br().y; ++y) {
    const int from = y * grid.columns + inside.x;
    const int to = (y - part.y) * part.width + inside.x - part.x;
    std::copy_n(&grid.cells[from], inside.width, &cut.cells[to]);
    std::copy_n(&grid.tails[from], inside.width, &cut.tails[to]);
  }
  return cut;
}

// Nothing new is much longer than the area that is skimmed.
std::vector<float> SizesToSkim(cv::Size2f frame, float min_size, cv::Size2f area) {
  constexpr float kMostCells = 1024;  // Of a level, which only a panorama would pass.
  const auto [shorter, longer] = std::minmax(frame.width, frame.height);
  const float end = std::min(longer, kSizeStep * std::max(area.width, area.height));
  std::vector<float> sizes;
  float size = std::max(
      {min_size, kSmallestShare * shorter, kGistSide * std::sqrt(frame.area() / kMostCells)});
  for (; size < end; size *= kSizeStep) sizes.push_back(size);
  return sizes;
}

// For objects of about `size` pixels that lie partly on `area`.
Level ReadLevel(const Examiner& examiner, float size, const cv::Rect2f& area) {
  const cv::Size frame = examiner.frame();
  const auto whole = [&](int side) { return std::max(1, cvRound(side * kGistSide / size)); };
  const cv::Size all(whole(frame.width), whole(frame.height));
  const Pose scale{{1.0F * frame.width / all.width, 0, 0, 1.0F * frame.height / all.height}, {}};
  const cv::Point reach(kGistSide - kOverhang, kGistSide - kOverhang);
  const cv::Rect part = cv::Rect({}, all) & cv::Rect(cv::Point(scale.Inverse()(area.tl())) - reach,
                                                     cv::Point(scale.Inverse()(area.br())) + reach);
  const RealtimeModel& model = examiner.index().model();
  const CellGrid it = model.SeeWithIt(examiner.picture().Resize(
      all * kItCellPixels, {part.tl() * kItCellPixels, part.br() * kItCellPixels}));
  const auto padded = [](int side) { return std::max(kGistSide, side + 2 * kOverhang); };
  const cv::Size with_overhang(padded(part.width), padded(part.height));
  const cv::Point corner((part.size() - with_overhang) / 2);
  Level level{
      Cut(it, {corner, with_overhang}), scale * Pose::Similar(1, 0, part.tl() + corner), {}};
  level.gists = model.gists().Read(level.it, kSquareStep);
  return level;
}

// The strongest, in the order of their squares.
std::vector<Lead> FindLeads(const RealtimeIndex& index, const std::vector<Level>& levels) {
  std::vector<const Cell*> gists;
  std::vector<std::pair<const Level*, int>> squares;
  for (const Level& level : levels) {
    for (int i = 0; i < std::ssize(level.gists.cells); ++i) {
      gists.push_back(&level.gists.cells[i]);
      squares.emplace_back(&level, i);
    }
  }
  const std::vector<RealtimeIndex::NumberedGists>& segments = index.gists();
  std::vector found(segments.size(), std::vector<Neighbors>(gists.size()));
  const size_t parts = ParallelParts();
  ParallelFor(parts, [&](size_t i) {
    for (size_t segment = 0; segment < segments.size(); ++segment) {
      SearchAll(PartOf(std::span(gists), i, parts), segments[segment].blocks,
                PartOf(std::span(found[segment]), i, parts));
    }
  });
  std::vector<Lead> leads;
  for (size_t i = 0; i < squares.size(); ++i) {
    Neighbors all;
    for (const std::vector<Neighbors>& in_segment : found) all.Merge(in_segment[i]);
    const float crowd = kSquareCrowdShare *
                        std::reduce(all.similarities.begin(), all.similarities.end()) / kBlockCells;
    for (size_t segment = 0; segment < segments.size(); ++segment) {
      const Neighbors& own = found[segment][i];
      for (int lane = 0; lane < kBlockCells; ++lane) {
        const uint32_t view = segments[segment].first_view + own.Id(lane);
        if (own.similarities[lane] > kNoCell && index.views()[view].view != nullptr)
          leads.push_back(
              {own.similarities[lane] - crowd, view, squares[i].first, squares[i].second});
      }
    }
  }
  std::ranges::stable_sort(leads, std::greater(), &Lead::strength);
  leads.resize(std::min(leads.size(), kComparedLeads));
  std::ranges::stable_sort(leads, {},
                           [](const Lead& lead) { return std::pair(lead.level, lead.square); });
  return leads;
}

// Gives each lead the fit and the pose of its view's own cells.
void Compare(const Examiner& examiner, std::span<Lead> leads) {
  const auto features = [&](const Lead& lead) -> const ViewFeatures& {
    return examiner.index().views()[lead.view].view->features;
  };
  std::optional<RectifiedPatch> patch;
  for (size_t i = 0; i < leads.size(); ++i) {
    Lead& lead = leads[i];
    const ViewFeatures& next = features(leads[(i + 1) % leads.size()]);
    Prefetch<StoredCell>(next.it);
    Prefetch<Cell>(next.it_tails);
    const Level& level = *lead.level;
    if (i == 0 || &level != leads[i - 1].level || lead.square != leads[i - 1].square) {
      const cv::Point center =
          cv::Point(lead.square % level.gists.columns, lead.square / level.gists.columns) *
              kSquareStep +
          cv::Point(kGistSide, kGistSide) / 2;
      const cv::Point half(kPatchSide / 2, kPatchSide / 2);
      patch.emplace(examiner.index().model(), examiner.frame(),
                    level.to_frame * Pose::Similar(kGistSide, 0, center),
                    Cut(level.it, {center - half, center + half}));
    }
    const Alignment best = Slide(Comparison(features(lead), *patch));
    lead.strength = best.fit;
    lead.pose = patch->PoseOf(best.shift).Undistorted();
  }
}

}  // namespace

bool NeedsSkim(const RealtimeIndex& index) { return index.objects().size() >= kSkimmedObjects; }

std::vector<Place> Skim(const Examiner& examiner, float min_size,
                        std::optional<cv::Rect2f> only_on) {
  const RealtimeIndex& index = examiner.index();
  const cv::Rect2f area = only_on.value_or(cv::Rect({}, examiner.frame()));
  const std::vector<float> sizes = SizesToSkim(examiner.frame(), min_size, area.size());
  std::vector<Level> levels(sizes.size());
  ParallelFor(sizes.size(), [&](size_t i) { levels[i] = ReadLevel(examiner, sizes[i], area); });

  std::vector<Lead> leads = FindLeads(index, levels);
  const size_t parts = ParallelParts();
  ParallelFor(parts, [&](size_t i) { Compare(examiner, PartOf(std::span(leads), i, parts)); });
  std::ranges::stable_sort(leads, std::greater(), &Lead::strength);

  std::vector<Place> places;
  for (const Lead& lead : leads) {
    if (places.size() == kSkimmedPlaces || lead.strength <= 0) break;
    const RealtimeIndex::NumberedView& view = index.views()[lead.view];
    const auto same = std::ranges::find_if(places, [&](const Place& place) {
      return place.object == view.object &&
             cv::norm(place.pose.offset - lead.pose.offset) < place.pose.Scale() / 2;
    });
    if (same == places.end())
      places.push_back({view.object, {view.view}, lead.pose, lead.strength});
  }
  return places;
}

}  // namespace ventral
