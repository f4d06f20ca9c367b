#include "core/learning/verifier/rehearsal.h"

#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/presets/realtime_analysis.h"
#include "core/recognition/search/detection.h"
#include "core/recognition/verify/verifier.h"

namespace ventral {
namespace {

constexpr float kObjectsPerScene = 0.3F;  // Enrolled ones, for each scene of a gallery.
constexpr int kScenesPerPart = 4;
constexpr int kRankingsPerScene = 2;
constexpr float kLookAlikeChance = 0.03F;  // That a stranger resembles a given enrolled thing.
constexpr float kEnrolledLookAlikeShare = 0.2F;
constexpr float kSmallShare = 0.2F;  // Of things and of scenes: seen at half the usual size.
constexpr float kBentShare = 0.4F;
constexpr float kStrangerShare = 0.6F;
constexpr float kRightOverlap = 0.5F;
constexpr float kWrongOverlap = 0.3F;  // Between the two, a box teaches nothing.
constexpr float kHiddenShare = 0.25F;
const cv::Size kFrame(640, 480);

// A view as enrollment would cut it from a video: in some room and light, with an imperfect mask.
CutOut CutImperfectly(const TrainingSet& training_set, const CutOut& view, Random& random) {
  cv::Mat bgr = PickBackdrop(training_set, view.bgr.size(), random);
  view.bgr.copyTo(bgr, view.mask > 127);
  Relight(bgr, 0.3F, random);
  cv::Mat_<uint8_t> levels(4, 4);
  for (uint8_t& level : levels) level = cv::saturate_cast<uint8_t>(128 + random.Normal(45));
  cv::Mat threshold;
  cv::resize(levels, threshold, bgr.size());
  cv::Mat soft;
  const int reach = 3 + 2 * random.Below(5);
  cv::blur(view.mask, soft, {reach, reach});
  const cv::Mat mask = soft > threshold;
  return {bgr, cv::countNonZero(mask) * 2 > cv::countNonZero(view.mask) ? mask : view.mask};
}

std::shared_ptr<const KnownObject> Learn(const TrainingSet& training_set,
                                         const RealtimeModel& model, const SyntheticObject& thing,
                                         Random& random) {
  std::vector<KnownView> known;
  const int views = random.Pick(std::array{8, 8, 12, 16});
  const double scale = random.Chance(kSmallShare) ? random.Between(0.35F, 0.6F) : 1;
  for (int i = 0; i < views; ++i) {
    CutOut view =
        CutImperfectly(training_set, Reshade(thing.View(360.0F * i / views), random), random);
    for (cv::Mat* plane : {&view.bgr, &view.mask})
      cv::resize(*plane, *plane, {}, scale, scale, cv::INTER_AREA);
    known.emplace_back(i, std::nullopt, DescribeView(model, view));
  }
  return std::make_shared<const KnownObject>("", std::move(known));
}

// Puts a thing near `center`, from any side, and returns its box.
cv::Rect Stand(const TrainingSet& training_set, const SyntheticObject& thing, cv::Point2f center,
               float size, Random& random, cv::Mat& scene) {
  const float turn = random.Between(0, 360);
  const float raise = random.Normal(9);
  const CutOut view = Reshade(thing.View(turn, raise, random.Normal(25)), random);
  const Sprite sprite(random.Chance(kBentShare) ? Bend(view, random) : view);
  const float tilt = random.Chance(0.85F) ? random.Normal(14) : random.Within(180);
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
  RealtimeAnalysis analysis(index.model(), scene, query);
  RunAreas(analysis);
  return analysis;
}

// Picks a thing to show, with its number in the index, or -1 for a stranger.
using Cast = std::function<std::pair<int, SyntheticObject>()>;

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
  const int reduction = random.Chance(kSmallShare) ? 2 : 1;
  cv::resize(scene, scene, kFrame / reduction);
  Relight(scene, 1, random);
  const RealtimeAnalysis seen = Prepare(*index, scene, Query::Task::kRecognize);
  for (const Match& match : FindMatches(*index, seen.picture(), seen.ReadOut())) {
    float overlap = 0;
    for (const auto& [thing, box] : truth) {
      if (thing == match.object)
        overlap = std::max<float>(
            overlap, Overlap(box, {match.box.tl() * reduction, match.box.br() * reduction}));
    }
    if (overlap < kWrongOverlap || overlap >= kRightOverlap) {
      outcomes.matches.push_back({Flatten(match.evidence), overlap >= kRightOverlap});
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
  const RealtimeAnalysis seen = Prepare(*index, scene, Query::Task::kClassify);
  const Ranking ranking = Rank(*index, seen.picture(), seen.ReadOut());
  outcomes.rankings.push_back({Flatten(ranking.evidence), ranking.entries[0].object == shown});
}

Outcomes RehearseGallery(const TrainingSet& training_set,
                         const std::shared_ptr<const RealtimeModel>& model, int scenes,
                         Random& random) {
  KnownObjects objects;
  // Enrolled things and strangers take their photographs from different halves of the turns.
  const int half = std::max<int>(1, training_set.turns.size() / 2);
  const int parity = random.Below(2);
  const auto another = [&](int side) {
    return SyntheticObject(training_set, random.Below(half) * 2 + side, random);
  };
  std::vector<SyntheticObject> enrolled;
  for (int i = 0; i < std::max(2, cvRound(scenes * kObjectsPerScene)); ++i) {
    const bool twin = i > 0 && random.Chance(kEnrolledLookAlikeShare);
    enrolled.push_back(twin ? enrolled.back().LookAlike(random)
                            : SyntheticObject(training_set, i % half * 2 + parity, random));
    objects.push_back(Learn(training_set, *model, enrolled.back(), random));
  }

  // A third of the scenes meet the whole gallery, and the others small parts of it.
  Outcomes outcomes;
  for (int done = 0; done < scenes;) {
    const bool whole = done == 0;
    const int count =
        whole ? std::ssize(objects) : cvRound(random.Ratio(0.7F, objects.size() / 2.0F));
    const int first = random.Below(objects.size() - count + 1);
    const auto index = std::make_shared<const RealtimeIndex>(
        model, IndexContents{{objects.begin() + first, objects.begin() + first + count}});
    const Cast cast = [&]() -> std::pair<int, SyntheticObject> {
      const int object = random.Below(count);
      if (!random.Chance(kStrangerShare)) return {object, enrolled[first + object]};
      const bool alike =
          random.Chance(1 - std::pow(1 - kLookAlikeChance, static_cast<float>(count)));
      return {-1, alike ? enrolled[first + object].LookAlike(random) : another(1 - parity)};
    };
    for (int i = 0; i < (whole ? scenes / 3 + 1 : kScenesPerPart); ++i, ++done) {
      RehearseSearch(training_set, index, cast, random, outcomes);
      for (int j = 0; j < kRankingsPerScene; ++j)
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
    all.matches.insert(all.matches.end(), some.matches.begin(), some.matches.end());
    all.rankings.insert(all.rankings.end(), some.rankings.begin(), some.rankings.end());
  }
  return all;
}

}  // namespace ventral
