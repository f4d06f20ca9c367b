#include "core/learning/rehearsal.h"

#include <opencv2/imgproc.hpp>

#include "core/learning/parallel.h"
#include "core/learning/scene.h"
#include "core/learning/thing.h"
#include "core/recognition/detection.h"
#include "core/recognition/glance.h"
#include "core/recognition/ranking.h"

namespace ventral {
namespace {

constexpr float kThingsPerScene = 0.4F;  // Enrolled ones, for each scene of a gallery.
constexpr int kStrangersPerThing = 2;
constexpr float kStrangerShare = 0.45F;
constexpr float kRightOverlap = 0.5F;
constexpr float kWrongOverlap = 0.3F;  // Between the two, a box teaches nothing.
constexpr float kHiddenShare = 0.15F;
const cv::Size kFrame(640, 480);

// A view as enrollment would cut it from a video: in some room and light, with an imperfect mask.
CutOut CutImperfectly(const Material& material, const CutOut& view, Random& random) {
  cv::Mat bgr = PickBackdrop(material, view.bgr.size(), random);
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

std::shared_ptr<const KnownObject> Learn(const Material& material, const Model& model,
                                         const Thing& thing, Random& random) {
  auto object = std::make_shared<KnownObject>();
  const int views = random.Pick(std::array{8, 12, 16, 16});
  for (int i = 0; i < views; ++i) {
    const CutOut view = CutImperfectly(material, thing.View(360.0F * i / views), random);
    object->views.emplace_back(i, std::nullopt, DescribeView(model, view));
  }
  return object;
}

// Puts a thing near `center`, from any side, and returns its box.
cv::Rect Stand(const Material& material, const Thing& thing, cv::Point2f center, float size,
               Random& random, cv::Mat& scene) {
  const float turn = random.Between(0, 360);
  const Sprite sprite(thing.View(turn, random.Normal(5)));
  const float tilt = random.Chance(0.85F) ? random.Normal(14) : random.Within(180);
  const cv::Rect box = Paste(sprite, Pose::Similar(size, tilt, center) * PickStretch(0.12F, random), scene);
  if (random.Chance(kHiddenShare)) {
    const Thing other(material, random.Below(1000), random);
    const cv::Point2f side = Pose::Similar(0.45F, random.Within(180))({1, 0});
    Paste(Sprite(other.View(0)),
          Pose::Similar(size * 0.55F, 0, center + cv::Point2f(side.x * box.width, side.y * box.height)),
          scene);
  }
  return box;
}

Glance Prepare(const std::shared_ptr<const Index>& index, const cv::Mat& scene, Query::Task task) {
  Query query;
  query.task = task;
  Glance glance(index, scene, query);
  glance.RunV1();
  glance.RunV2();
  glance.RunV4();
  return glance;
}

// Things are numbered with the enrolled ones first.
int PickThing(int enrolled, size_t things, Random& random) {
  return random.Chance(kStrangerShare) ? enrolled + random.Below(things - enrolled)
                                       : random.Below(enrolled);
}

void RehearseSearch(const Material& material, const std::shared_ptr<const Index>& index,
                    const std::vector<Thing>& things, Random& random, Outcomes& outcomes) {
  cv::Mat scene = PickBackdrop(material, kFrame, random);
  std::vector<std::pair<int, cv::Rect>> truth;
  for (int tries = 0; tries < 5; ++tries) {
    const float size = random.Ratio(100, 300);
    const cv::Point2f center{random.Between(size * 0.3F, kFrame.width - size * 0.3F),
                             random.Between(size * 0.3F, kFrame.height - size * 0.3F)};
    const cv::Rect2f room(center - cv::Point2f(size, size) * 0.4F, cv::Size2f(size, size) * 0.8F);
    if (std::ranges::any_of(truth, [&](const auto& other) { return Overlap(other.second, room) > 0; })) {
      continue;
    }
    const int thing = PickThing(std::ssize(index->objects()), things.size(), random);
    truth.emplace_back(thing, Stand(material, things[thing], center, size, random, scene));
  }
  Relight(scene, 1, random);
  const Glance glance = Prepare(index, scene, Query::Task::kRecognize);
  for (const Match& match : FindMatches(*index, glance.retina(), glance.ReadOut())) {
    float overlap = 0;
    for (const auto& [thing, box] : truth) {
      if (thing == match.place.object) overlap = std::max(overlap, Overlap(box, match.box));
    }
    if (overlap < kWrongOverlap || overlap >= kRightOverlap) {
      outcomes.matches.push_back({{match.evidence.begin(), match.evidence.end()}, overlap >= kRightOverlap});
    }
  }
}

void RehearseRanking(const Material& material, const std::shared_ptr<const Index>& index,
                     const std::vector<Thing>& things, Random& random, Outcomes& outcomes) {
  constexpr float kEmptyShare = 0.15F;
  const int side = random.Chance(0.5F) ? 128 : 256;
  cv::Mat scene = PickBackdrop(material, {side, side}, random);
  int thing = -1;
  if (!random.Chance(kEmptyShare)) {
    thing = PickThing(std::ssize(index->objects()), things.size(), random);
    Stand(material, things[thing], cv::Point2f(side, side) / 2, random.Between(105, side), random, scene);
  }
  Relight(scene, 1, random);
  const Glance glance = Prepare(index, scene, Query::Task::kClassify);
  const Ranking ranking = Rank(*index, glance.retina(), glance.ReadOut());
  outcomes.rankings.push_back(
      {{ranking.evidence.begin(), ranking.evidence.end()}, ranking.entries[0].object == thing});
}

Outcomes RehearseGallery(const Material& material, const std::shared_ptr<const Model>& model,
                         int scenes, Random& random) {
  const int enrolled = std::max(2, cvRound(scenes * kThingsPerScene));
  std::vector<Thing> things;
  Index::Objects objects;
  // Enrolled things and strangers take their photographs from different halves of the turns.
  const int half = std::max<int>(1, material.turns.size() / 2);
  const int parity = random.Below(2);
  for (int i = 0; i < enrolled * (1 + kStrangersPerThing); ++i) {
    things.emplace_back(material, i % half * 2 + (i < enrolled ? parity : 1 - parity), random);
    if (i < enrolled) objects.push_back(Learn(material, *model, things.back(), random));
  }
  Outcomes outcomes;
  const auto index = std::make_shared<const Index>(model, objects, 0);
  for (int i = 0; i < scenes; ++i) RehearseSearch(material, index, things, random, outcomes);
  // A ranking's evidence depends on how many labels compete.
  for (; !objects.empty(); objects.resize(objects.size() / 5)) {
    const auto fewer = std::make_shared<const Index>(model, objects, 0);
    for (int i = 0; i < scenes; ++i) RehearseRanking(material, fewer, things, random, outcomes);
  }
  return outcomes;
}

}  // namespace

Outcomes Rehearse(const Material& material, const std::shared_ptr<const Model>& model, int galleries,
                  int scenes_per_gallery, uint64_t seed, const Progress& progress) {
  std::vector<Outcomes> each(galleries);
  ForEachSeeded(galleries, seed, "calibration", progress, [&](int number, Random& random) {
    each[number] = RehearseGallery(material, model, scenes_per_gallery, random);
  });
  Outcomes all;
  for (const Outcomes& some : each) {
    all.matches.insert(all.matches.end(), some.matches.begin(), some.matches.end());
    all.rankings.insert(all.rankings.end(), some.rankings.begin(), some.rankings.end());
  }
  return all;
}

}  // namespace ventral
