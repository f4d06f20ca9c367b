#include "core/learning/verifier/rehearsal.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/learning/verifier/subject.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/presets/realtime_analysis.h"
#include "core/recognition/search/detection.h"
#include "core/recognition/verify/verifier.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

constexpr float kObjectsPerScene = 0.3F;  // Enrolled ones, for each scene of a gallery.
constexpr int kScenesPerPart = 4;
constexpr float kSmallestPart = 2;  // Objects.
// How often each kind of thing turns up, relative to the others.
constexpr float kEnrolledWeight = 0.29F;  // For each thing in the gallery,
constexpr int kMostAround = 6;            // up to this many: a scene has no room for more.
constexpr float kStrangerWeight = 0.8F;
constexpr float kLookAlikeWeight = 0.03F;  // For each thing in the gallery.
// Where two flavors of a thing are enrolled, there are others. This many of its turns are theirs.
constexpr float kOtherFlavorShare = 0.4F;
constexpr float kUprightShare = 0.85F;
constexpr float kGraySceneShare = 0.2F;
constexpr float kEnrolledLookAlikeShare = 0.2F;
constexpr float kSmallSceneShare = 0.2F;  // At half the usual size.
constexpr float kRightOverlap = 0.5F;
constexpr float kWrongOverlap = 0.3F;  // Between the two, a box teaches nothing.
constexpr float kHiddenShare = 0.25F;
// A staged scene is full of things, to save time. Real frames hold more clutter and fewer things
// like the enrolled ones, the more so in a small gallery. These weigh the wrong matches to suit.
constexpr float kClutterWeight = 2;
// One on a thing counts by this power of the gallery's share of kCrowdedGallery.
constexpr float kCrowdingPower = 0.3F;
constexpr float kSlack = 0.5F;  // Log odds. See Examiner.
const cv::Size kFrame(640, 480);

std::shared_ptr<const KnownObject> Learn(const RealtimeModel& model, const Subject& subject,
                                         Random& random) {
  std::vector<KnownView> known;
  for (const CutOut& view : subject.Enroll(random))
    known.emplace_back(known.size(), std::nullopt, model.Describe(view));
  return std::make_shared<const KnownObject>("", std::move(known));
}

// Puts a thing near `center`, from any side, and returns its box.
cv::Rect Stand(const TrainingSet& training_set, const Subject& subject, cv::Point2f center,
               float size, Random& random, cv::Mat& scene) {
  const Sprite sprite(subject.Show(random));
  const float tilt = random.Chance(kUprightShare) ? random.Normal(14) : random.Within(180);
  const cv::Rect box =
      Paste(sprite, Pose::Similar(size, tilt, center) * PickStretch(0.12F, random), scene);
  if (random.Chance(kHiddenShare)) {
    const SyntheticObject other(training_set, random.Below(1000), random);
    const cv::Point2f side = Pose::Similar(0.45F, random.Within(180))({1, 0});
    Paste(Sprite(other.View(0)),
          Pose::Similar(size * 0.55F, 0,
                        center + cv::Point2f(side.x * box.width, side.y * box.height)),
          scene);
  }
  return box;
}

RealtimeAnalysis Prepare(const RealtimeIndex& index, const cv::Mat& scene, Query::Task task) {
  Query query;
  query.task = task;
  RealtimeAnalysis analysis(index, scene, query);
  RunAreas(analysis);
  return analysis;
}

// Picks a thing to show, with its number in the index, or -1 for a stranger.
using Cast = std::function<std::pair<int, Subject>()>;

void RehearseSearch(const TrainingSet& training_set,
                    const std::shared_ptr<const RealtimeIndex>& index, const Cast& cast,
                    Random& random, Outcomes& outcomes) {
  cv::Mat scene = PickBackdrop(training_set, kFrame, random);
  std::vector<std::pair<int, cv::Rect>> truth;
  for (int tries = random.Below(9); tries > 0; --tries) {
    const float size = random.Ratio(100, 300);
    const cv::Point2f center{random.Between(size * 0.3F, kFrame.width - size * 0.3F),
                             random.Between(size * 0.3F, kFrame.height - size * 0.3F)};
    const cv::Rect2f room(center - cv::Point2f(size, size) * 0.4F, cv::Size2f(size, size) * 0.8F);
    if (std::ranges::any_of(truth,
                            [&](const auto& other) { return Overlap(other.second, room) > 0; })) {
      continue;
    }
    const auto [object, thing] = cast();
    truth.emplace_back(object, Stand(training_set, thing, center, size, random, scene));
  }
  const int reduction = random.Chance(kSmallSceneShare) ? 2 : 1;
  cv::resize(scene, scene, kFrame / reduction);
  Relight(scene, 1, random);
  Spoil(scene, random);
  if (random.Chance(kGraySceneShare)) scene = WithoutColor(scene);
  const RealtimeAnalysis seen = Prepare(*index, scene, Query::Task::kRecognize);
  const float thing_weight =
      std::pow(1.0F * index->objects().size() / kCrowdedGallery, kCrowdingPower);
  const Examiner examiner(*index, seen.picture(), kSlack);
  const CellPyramid cells = seen.ReadOut();
  for (const Match& match : FindMatches(examiner, cells, LookUp(examiner, cells).neighbors)) {
    for (size_t look = 0; look < match.judgments.size(); ++look) {
      const auto& [found, measurements] = match.judgments[look];
      const cv::Rect2f in_scene(found.tl() * reduction, found.br() * reduction);
      double overlap = 0;
      bool clutter = true;
      for (const auto& [thing, box] : truth) {
        if (thing == match.object) overlap = std::max<double>(overlap, Overlap(box, in_scene));
        clutter = clutter && Overlap(box, in_scene) <= kWrongOverlap;
      }
      if (overlap >= kRightOverlap) outcomes.looks[look].push_back({measurements, true});
      if (overlap <= kWrongOverlap)
        outcomes.looks[look].push_back(
            {measurements, false, clutter ? kClutterWeight : thing_weight});
    }
  }
}

void RehearseRanking(const TrainingSet& training_set,
                     const std::shared_ptr<const RealtimeIndex>& index, const Cast& cast,
                     Random& random, Outcomes& outcomes) {
  constexpr float kEmptyShare = 0.15F;
  const int side = random.Chance(0.5F) ? 128 : 256;
  cv::Mat scene = PickBackdrop(training_set, {side, side}, random);
  int shown = -1;
  if (!random.Chance(kEmptyShare)) {
    const auto [object, thing] = cast();
    shown = object;
    Stand(training_set, thing, cv::Point2f(side, side) / 2, random.Between(105, side), random,
          scene);
  }
  Relight(scene, 1, random);
  Spoil(scene, random);
  const RealtimeAnalysis seen = Prepare(*index, scene, Query::Task::kClassify);
  const Ranking ranking = seen.RankLabels(*index);
  outcomes.rankings.push_back({Flatten(ranking.evidence), ranking.entries[0].object == shown});
}

Outcomes RehearseGallery(const TrainingSet& training_set,
                         const std::shared_ptr<const RealtimeModel>& model, int scenes,
                         Random& random) {
  KnownObjects objects;
  // Enrolled things and strangers take their photographs from different halves of the turns.
  const int half = std::max<int>(1, training_set.turns.size() / 2);
  const int parity = random.Below(2);
  const auto make = [&](int number, int side) {
    return Subject(training_set, {training_set, number % half * 2 + side, random}, random);
  };
  std::vector<Subject> enrolled;
  std::vector<bool> in_family;
  for (int i = 0; i < std::max(2, cvRound(scenes * kObjectsPerScene)); ++i) {
    const bool twin = i > 0 && random.Chance(kEnrolledLookAlikeShare);
    enrolled.push_back(twin ? enrolled.back().LookAlike(random) : make(i, parity));
    if (twin) in_family.back() = true;
    in_family.push_back(twin);
    objects.push_back(Learn(*model, enrolled.back(), random));
  }

  // A third of the scenes meet the whole gallery, and the others small parts of it.
  Outcomes outcomes;
  for (int done = 0; done < scenes;) {
    const bool whole = done == 0;
    const int all = std::ssize(objects);
    const int count =
        whole ? all : cvRound(random.Ratio(kSmallestPart, std::max(kSmallestPart, all / 2.0F)));
    const int first = random.Below(objects.size() - count + 1);
    const auto index = std::make_shared<const RealtimeIndex>(
        model, IndexContents{{objects.begin() + first, objects.begin() + first + count}});
    const Cast cast = [&]() -> std::pair<int, Subject> {
      const int object = random.Below(count);
      const float known = kEnrolledWeight * std::min(count, kMostAround);
      const float lot = random.Between(0, known + kStrangerWeight + kLookAlikeWeight * count);
      const bool other_flavor = in_family[first + object] && random.Chance(kOtherFlavorShare);
      if (other_flavor || lot > known + kStrangerWeight)
        return {-1, enrolled[first + object].LookAlike(random)};
      if (lot < known) return {object, enrolled[first + object]};
      return {-1, make(random.Below(half), 1 - parity)};
    };
    for (int i = 0; i < (whole ? scenes / 3 + 1 : kScenesPerPart); ++i, ++done) {
      RehearseSearch(training_set, index, cast, random, outcomes);
      RehearseRanking(training_set, index, cast, random, outcomes);
    }
  }
  return outcomes;
}

}  // namespace

Outcomes Rehearse(const TrainingSet& training_set,
                  const std::shared_ptr<const RealtimeModel>& model, int galleries,
                  int scenes_per_gallery, uint64_t seed, const Progress& progress) {
  std::vector<Outcomes> each(galleries);
  ForEachSeeded(galleries, seed, "rehearsal", progress, [&](int number, Random& random) {
    each[number] = RehearseGallery(training_set, model, scenes_per_gallery, random);
  });
  Outcomes all;
  for (const Outcomes& some : each) {
    for (size_t look = 0; look < all.looks.size(); ++look)
      std::ranges::copy(some.looks[look], std::back_inserter(all.looks[look]));
    all.rankings.insert(all.rankings.end(), some.rankings.begin(), some.rankings.end());
  }
  return all;
}

}  // namespace ventral
