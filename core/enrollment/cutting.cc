#include "core/enrollment/cutting.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/parallel_for.h"

namespace ventral {
namespace {

constexpr int kSceneBatches = 8;
constexpr double kCloseUpSide = 1.25 * kMaxViewSide;  // Of the rough box, which is too wide.
constexpr double kMarginShare = 0.25;  // Of the object's size, on each side of a close-up.
// A mask that spans less of its box is taken to have failed.
constexpr double kLeastBoxOverlap = 0.3;
// A mask that ends this near a side of its box, as a share of the box, is cropped at that side.
constexpr double kBoxSlack = 0.15;

// The pixels of an area, with `box` at most kCloseUpSide long. Both are in the shot's.
cv::Mat ReadArea(const Shot& shot, cv::Rect area, cv::Rect box) {
  const double scale = std::min(1.0, kCloseUpSide / std::max(box.width, box.height));
  const cv::Mat bgr = shot.read(cvCeil(scale * std::max(shot.size.width, shot.size.height)));
  return FitWithin(bgr(ScaleBox(area, shot.size, bgr.size())),
                   cvRound(scale * std::max(area.width, area.height)))
      .clone();
}

// Also sets `area`, which it shows of the shot.
CloseUp CloseIn(const Shot& shot, const Location& location, size_t at, CloseUp::Rough kind,
                cv::Rect& area) {
  const cv::Mat& rough = location.masks[at];
  const cv::Rect box =
      shot.marks.box ? *shot.marks.box : ScaleBox(cv::boundingRect(rough), rough.size(), shot.size);
  area = PadBox(box, cvCeil(kMarginShare * std::sqrt(box.area())) + 1, shot.size);
  const cv::Mat bgr = ReadArea(shot, area, box);
  if (shot.marks.box) {
    return {bgr, BoxMask(bgr.size(), ScaleBox(box - area.tl(), area.size(), bgr.size())),
            CloseUp::Rough::kBox};
  }
  const auto part = [&](const cv::Mat& map) {
    return map.empty() ? map : map(ScaleBox(area, shot.size, map.size()));
  };
  return {bgr,
          Resize(part(rough), bgr.size()) > 0,
          kind,
          part(location.priors[at]),
          location.vacated.empty() ? cv::Mat() : part(location.vacated[at]),
          location.may_be_held};
}

cv::Rect SnapTo(cv::Rect box, cv::Rect bounds) {
  const auto snap = [](int own, int side, int length) {
    return std::abs(own - side) <= kBoxSlack * length ? side : own;
  };
  return {cv::Point(snap(bounds.x, box.x, box.width), snap(bounds.y, box.y, box.height)),
          cv::Point(snap(bounds.br().x, box.br().x, box.width),
                    snap(bounds.br().y, box.br().y, box.height))};
}

std::optional<Candidate> Crop(const Shot& shot, const CloseUp& close_up, cv::Rect area,
                              const cv::Mat& outline) {
  const cv::Size size = close_up.bgr.size();
  cv::Mat mask = ResizeMask(outline, size);
  cv::Rect crop = cv::boundingRect(mask);
  if (shot.marks.box) {
    const cv::Rect box = cv::boundingRect(close_up.rough);
    if (Overlap(crop & box, box) < kLeastBoxOverlap) mask = RoundedMask(size, box);
    crop = SnapTo(box, cv::boundingRect(mask) & box);
  }
  if (crop.empty()) return std::nullopt;
  Candidate candidate = MakeCandidate(close_up.bgr(crop), mask(crop));
  candidate.view.box = ScaleBox(crop, size, area.size()) + area.tl();
  if (shot.marks.box) candidate.view.box &= *shot.marks.box;
  return candidate;
}

}  // namespace

Pictures PicturesOf(const std::vector<Shot>& shots) {
  Pictures pictures;
  for (const Shot& shot : shots) pictures.push_back(shot.picture);
  return pictures;
}

Location LocateInShots(const std::vector<Shot>& shots, bool video, const Motion& motion,
                       const EnrollmentOptions& options) {
  const auto reader = PatchReader::Open(options.dinov2);
  Sightings sightings{std::vector<Patches>(shots.size()), std::vector<Marks>(shots.size()), video,
                      motion};
  ParallelFor(shots.size(), [&](size_t i) {
    const Shot& shot = shots[i];
    sightings.patches[i] = reader->Read(shot.picture, kSceneBatches);
    Marks& marks = sightings.marks[i];
    if (shot.marks.box) marks.box = ScaleBox(*shot.marks.box, shot.size, kMarksSize);
    for (const cv::Point point : shot.marks.points)
      marks.points.push_back(ScaleBox({point, cv::Size(1, 1)}, shot.size, kMarksSize).tl());
  });
  return Locate(std::move(sightings), reader->unrelated());
}

std::vector<std::optional<Candidate>> CutOutShots(const std::vector<Shot>& shots,
                                                  const Location& rough, CloseUp::Rough kind,
                                                  const EnrollmentOptions& options) {
  std::vector<std::optional<Candidate>> cut(shots.size());
  std::vector<size_t> open;
  for (size_t i = 0; i < shots.size(); ++i) {
    const Marks& marks = shots[i].marks;
    if (marks.box && !marks.mask.empty()) {
      cut[i]
          .emplace(MakeCandidate(ReadArea(shots[i], *marks.box, *marks.box), marks.mask))
          .view.box = *marks.box;
    } else if (marks.box || cv::countNonZero(rough.masks[i]) > 0) {
      open.push_back(i);
    }
  }
  if (!open.empty()) {
    std::vector<cv::Rect> areas(open.size());
    std::vector<CloseUp> close_ups;
    // In turn, so that only one photo is in memory.
    for (size_t k = 0; k < open.size(); ++k)
      close_ups.push_back(CloseIn(shots[open[k]], rough, open[k], kind, areas[k]));
    const Masks outlines = Outline(close_ups, *PatchReader::Open(options.dinov2));
    ParallelFor(open.size(), [&](size_t k) {
      cut[open[k]] = Crop(shots[open[k]], close_ups[k], areas[k], outlines[k]);
    });
  }
  for (size_t i = 0; i < shots.size(); ++i) {
    if (std::optional<Candidate>& candidate = cut[i]) {
      candidate->view.source = shots[i].source;
      candidate->view.frame = shots[i].frame;
      candidate->view.scene = {
          shots[i].picture, ScaleBox(candidate->view.box, shots[i].size, shots[i].picture.size())};
      candidate->view.vouched = !shots[i].marks.empty();
    }
  }
  return cut;
}

}  // namespace ventral
