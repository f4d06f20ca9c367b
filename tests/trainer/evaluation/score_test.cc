#include "trainer/evaluation/score.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/learning/random.h"

namespace ventral {
namespace {

const cv::Rect kLeftPlace(0, 0, 100, 100);
const cv::Rect kRightPlace(200, 0, 100, 100);

Detection Seen(const std::string& label, float score, cv::Rect box) {
  Detection detection;
  detection.label = label;
  detection.score = score;
  detection.box = box;
  return detection;
}

Trial Searched(std::vector<TrueObject> truth, std::vector<Detection> found, std::string kind = "") {
  return {"", std::move(kind), std::move(truth), {std::move(found), {}}};
}

Trial Ranked(const std::string& label, std::vector<LabelScore> ranking) {
  return {"", "", {{label, {}}}, {{}, std::move(ranking)}};
}

TEST(Score, AHitNeedsTheLabelAndHalfTheUnion) {
  const auto hits = [](const std::string& label, int height) {
    const Trial trial = Searched({{"mug", kLeftPlace}}, {Seen(label, 1, {0, 0, 100, height})});
    return ScoreDetections({trial}, 0.5F).tally.hits;
  };
  EXPECT_EQ(hits("mug", 50), 1);
  EXPECT_EQ(hits("mug", 49), 0);
  EXPECT_EQ(hits("can", 100), 0);
}

TEST(Score, AMissNamesTheFurthestStepThatAPlaceOfItsLabelReached) {
  const auto lost_at = [](std::vector<CandidatePlace> candidates) {
    Trial trial = Searched({{"mug", kLeftPlace}}, {});
    trial.answer.candidates = std::move(candidates);
    return ScoreDetections({trial}, 0.5F).misses.at(0).lost_at;
  };
  const cv::Rect loose(0, 0, 100, 40);
  EXPECT_EQ(lost_at({{"can", kLeftPlace, true}, {"mug", kRightPlace, true}}), LostStep::kSearch);
  EXPECT_EQ(lost_at({{"mug", loose, false}}), LostStep::kAlignment);
  EXPECT_EQ(lost_at({{"mug", loose, true}, {"mug", loose, false}}), LostStep::kBox);
  EXPECT_EQ(lost_at({{"mug", loose, true}, {"mug", kLeftPlace, true}}), LostStep::kScore);
}

TEST(Score, TheWeakerOfTwoDetectionsOfOneObjectIsAFalseAlarm) {
  const Score score = ScoreDetections(
      {Searched({{"mug", kLeftPlace}},
                {Seen("mug", 0.6F, kLeftPlace), Seen("mug", 0.9F, {0, 0, 100, 80})})},
      0.5F);
  EXPECT_EQ(score.tally.hits, 1);
  ASSERT_EQ(score.false_alarms.size(), 1);
  EXPECT_EQ(score.false_alarms[0].score, 0.6F);
}

TEST(Score, ACrowdExcusesOnlyDetectionsOfItsLabelThatLieInIt) {
  const cv::Rect corner(0, 0, 10, 10);
  const Score score =
      ScoreDetections({Searched({{"mug", kLeftPlace, true}},
                                {Seen("mug", 1, corner), Seen("mug", 1, kLeftPlace),
                                 Seen("can", 1, corner), Seen("mug", 1, kRightPlace)})},
                      0.5F);
  EXPECT_EQ(score.tally.objects, 0);
  EXPECT_EQ(score.tally.hits, 0);
  EXPECT_EQ(score.tally.false_alarms, 2);
  EXPECT_FALSE(score.average_precision);
}

TEST(Score, AveragePrecisionIsInterpolatedAt101RecallsAndAveragedOverPresentLabels) {
  const Score score =
      ScoreDetections({Searched({{"mug", kLeftPlace}, {"mug", kRightPlace}},
                                {Seen("mug", 0.9F, kLeftPlace), Seen("mug", 0.1F, kRightPlace)}),
                       Searched({{"can", kLeftPlace}},
                                {Seen("mug", 0.7F, kLeftPlace), Seen("pen", 0.8F, kRightPlace)})},
                      0.5F);
  const double mug = (51 + 50 * 2.0 / 3) / 101;
  EXPECT_NEAR(score.average_precision.value_or(-1), (mug + 0) / 2, 1e-12);
  EXPECT_DOUBLE_EQ(score.tally.Precision(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(score.tally.Recall(), 1.0 / 3);
  EXPECT_EQ(score.confusions.size(), 1);
  EXPECT_EQ(score.confusions.at({"can", "mug"}), 1);
  ASSERT_EQ(score.misses.size(), 2);
  EXPECT_EQ(score.misses[0].label, "can");
  EXPECT_EQ(score.false_alarms.at(0).label, "pen");
}

TEST(Score, KindsCountImagesWithADetectionThatReachesTheThreshold) {
  const Score score = ScoreDetections(
      {Searched({}, {Seen("mug", 0.5F, kLeftPlace), Seen("can", 0.9F, kRightPlace)}, "empty"),
       Searched({}, {Seen("mug", 0.4F, kLeftPlace)}, "empty")},
      0.5F);
  EXPECT_EQ(score.kinds.at("empty").images, 2);
  EXPECT_EQ(score.kinds.at("empty").with_detection, 1);
}

TEST(Score, AccuracyIgnoresTheThresholdAndCountsNoAnswerAsWrong) {
  const Score score =
      ScoreRankings({Ranked("mug", {{"mug", 0.9F}}), Ranked("mug", {{"mug", 0.2F}}),
                     Ranked("mug", {{"can", 0.3F}, {"mug", 0.2F}}), Ranked("can", {})},
                    0.5F);
  EXPECT_EQ(score.accuracy, 0.5);
  EXPECT_EQ(score.tally.Recall(), 0.25);
  EXPECT_EQ(score.tally.Precision(), 1);
  EXPECT_EQ(score.confusions.at({"mug", "can"}), 1);
}

// Crowded, so that detections compete for objects.
std::vector<Trial> RandomTrials(uint64_t seed) {
  Random random(seed);
  const auto label = [&] { return random.Chance(0.5F) ? "mug" : "can"; };
  const auto box = [&] { return cv::Rect{random.Below(20), random.Below(20), 30, 30}; };
  std::vector<Trial> trials(1 + random.Below(5));
  for (Trial& trial : trials) {
    trial.truth.resize(random.Below(4));
    for (TrueObject& object : trial.truth) object = {label(), box(), random.Chance(0.2F)};
    trial.answer.detections.resize(random.Below(6));
    for (Detection& found : trial.answer.detections)
      found = Seen(label(), random.Between(0, 1), box());
  }
  return trials;
}

RC_GTEST_PROP(Score, EachPointOfTheCurveIsWhatAServerAtThatThresholdWouldScore, (uint64_t seed)) {
  std::vector<Trial> trials = RandomTrials(seed);
  Curve curve = ScoreDetections(trials, 0).curve;
  std::ranges::reverse(curve);
  for (const CurvePoint& point : curve) {
    for (Trial& trial : trials) {
      std::erase_if(trial.answer.detections,
                    [&](const Detection& found) { return found.score < point.threshold; });
    }
    const Score score = ScoreDetections(trials, 0);
    RC_ASSERT(score.tally.hits == point.tally.hits);
    RC_ASSERT(score.tally.false_alarms == point.tally.false_alarms);
    RC_ASSERT(score.tally.hits + std::ssize(score.misses) == score.tally.objects);
  }
}

RC_GTEST_PROP(Score, AveragePrecisionAgreesWithItsDefinitionSpelledOut, (uint64_t seed)) {
  const Curve curve = ScoreDetections(RandomTrials(seed), 0).curve;
  double sum = 0;
  for (int step = 0; step <= 100; ++step) {
    double best = 0;
    for (const CurvePoint& point : curve) {
      if (point.tally.Recall() >= step * 0.01) best = std::max(best, point.tally.Precision());
    }
    sum += best;
  }
  RC_ASSERT(std::abs(AveragePrecision(curve) - sum / 101) < 1e-12);
}

}  // namespace
}  // namespace ventral
