#include "core/recognition/glance.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <tbb/task_arena.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/solid.h"
#include "core/recognition/views/backdrop.h"
#include "core/recognition/views/colors.h"
#include "core/recognition/views/known_object.h"
#include "tests/core/recognition/solids.h"
#include "tests/support/every_target.h"
#include "tests/support/refusal.h"
#include "tests/support/scenes.h"

namespace ventral {
namespace {

using testing::Refuses;

TEST(Recognize, NamesEachObjectAndCopyWithATightBox) {
  cv::Mat frame = Room();
  const std::vector<std::pair<std::string, cv::Rect>> truth{
      {"1", Show(1, Pose::Similar(110, 10, {100, 120}), frame)},
      {"1", Show(1, Pose::Similar(170, -20, {150, 350}), frame, 215)},
      {"2", Show(2, Pose::Similar(260, 0, {460, 240}), frame)}};
  const std::vector<Detection> found = Look(SolidsIndex(), frame).detections;
  EXPECT_EQ(found.size(), truth.size());
  for (const auto& object : truth) {
    EXPECT_TRUE(std::ranges::any_of(found, [&](const Detection& detection) {
      return detection.label == object.first && Overlap(detection.box, object.second) > 0.8;
    })) << object.second;
  }
}

TEST(Recognize, FindsNearlyAllOfThirtyCopies) {
  cv::Mat frame = GenerateBackdrop({960, 800}, 7);
  for (int i = 0; i < 30; ++i) {
    const cv::Point center(80 + i % 6 * 160, 80 + i / 6 * 160);
    Show(3, Pose::Similar(130, 0, center), frame, 30 * i);
  }
  const size_t found =
      Look(SolidsIndex(), frame, Asking([](Query& q) { q.min_size = 120; })).detections.size();
  EXPECT_GE(found, 28);
  EXPECT_LE(found, 30);
}

TEST(Recognize, BearsGrayHazeDimnessACastAndBlur) {
  cv::Mat frame = Room();
  const cv::Rect box = Show(3, Pose::Similar(200, 10, {300, 250}), frame);
  cv::Mat blurred;
  cv::blur(frame, blurred, {7, 3});
  const std::map<std::string, cv::Mat> spoiled{{"gray", WithoutColor(frame)},
                                               {"haze", frame * 0.5 + cv::Scalar::all(110)},
                                               {"dimness", frame * 0.3},
                                               {"cast", frame.mul(cv::Scalar(0.7, 1, 1.25))},
                                               {"blur", blurred}};
  for (const auto& [name, picture] : spoiled) {
    const std::vector<Detection> found = Look(SolidsIndex(), picture).detections;
    ASSERT_EQ(found.size(), 1) << name;
    EXPECT_EQ(found[0].label, "3") << name;
    EXPECT_GT(Overlap(found[0].box, box), 0.8) << name;
  }
}

TEST(Recognize, ASmallerSizeKeepsEveryPlaceOfTheUsualOne) {
  cv::Mat frame = Room();
  Show(1, Pose::Similar(110, 10, {100, 120}), frame);
  Show(2, Pose::Similar(260, 0, {460, 240}), frame);
  const auto places = [&](std::optional<int> min_size) {
    std::vector<cv::Rect> boxes;
    const Query query = Asking([&](Query& q) { q.min_size = min_size, q.candidates = true; });
    for (const CandidatePlace& place : Look(SolidsIndex(), frame, query).candidates)
      boxes.push_back(place.box);
    return boxes;
  };
  const std::vector<cv::Rect> usual = places(std::nullopt);
  ASSERT_FALSE(usual.empty());
  for (const int min_size : {90, 64, 48})
    EXPECT_THAT(places(min_size), ::testing::IsSupersetOf(usual)) << min_size;
}

TEST(Recognize, TellsTheTiltAllTheWayAround) {
  for (const float tilt : {-135.0F, -90.0F, -30.0F, 0.0F, 45.0F, 175.0F}) {
    cv::Mat frame = Room();
    Show(3, Pose::Similar(200, tilt, {300, 250}), frame);
    const std::vector<Detection> found = Look(SolidsIndex(), frame).detections;
    ASSERT_EQ(found.size(), 1) << tilt;
    EXPECT_NEAR(found[0].tilt_degrees, tilt, 6);
    EXPECT_EQ(found[0].turn_degrees, 90);
  }
}

TEST(Recognize, FindsAnObjectThatTheFrameCuts) {
  cv::Mat frame = Room();
  const cv::Rect box = Show(2, Pose::Similar(240, 0, {300, 420}), frame);
  const std::vector<Detection> found = Look(SolidsIndex(), frame).detections;
  ASSERT_EQ(found.size(), 1);
  EXPECT_GT(Overlap(found[0].box, box), 0.8);
}

TEST(Recognize, SaysNothingOfStrangersAndEmptyRooms) {
  for (int stranger = 20; stranger < 35; ++stranger) {
    cv::Mat frame = Room(stranger);
    Show(stranger, Pose::Similar(200, 0, {300, 250}), frame);
    EXPECT_THAT(Look(SolidsIndex(), frame).detections, ::testing::IsEmpty()) << stranger;
  }
}

TEST(Recognize, TwinsThatCannotBeToldApartShareTheScore) {
  const auto twins =
      testing::ShippedModel()->MakeIndex({KnownObjects{KnowSolid("a", 2), KnowSolid("b", 2)}});
  cv::Mat frame = Room();
  Show(2, Pose::Similar(200, 0, {300, 250}), frame);
  const Detection best =
      Look(twins, frame, Asking([](Query& q) { q.threshold = 0; })).detections.at(0);
  EXPECT_LT(best.score, 0.7);
  ASSERT_TRUE(best.runner_up);
  EXPECT_NE(best.runner_up->label, best.label);
  EXPECT_GT(best.runner_up->score, 0.3);
}

TEST(Recognize, NoTwinIsReportedWithConfidenceHoweverCrowdedTheFrame) {
  KnownObjects objects = SolidsIndex()->objects();
  for (int i = 1; i <= kSolids; ++i) objects.push_back(KnowSolid("twin " + std::to_string(i), i));
  const auto twins = testing::ShippedModel()->MakeIndex({objects});
  for (int seed = 0; seed < 12; ++seed) {
    cv::Mat frame = Room(seed);
    for (int i = 0; i <= seed; ++i) {
      const cv::Point center(80 + i % 4 * 160, 80 + i / 4 * 160);
      Show(1 + (seed + i) % kSolids, Pose::Similar(140, 7 * seed, center), frame, 25 * (seed + i));
    }
    const auto found = Look(twins, frame, Asking([](Query& q) { q.threshold = 0.3; })).detections;
    EXPECT_FALSE(found.empty());
    for (const Detection& detection : found) {
      EXPECT_LT(detection.score, 0.7) << seed << ' ' << detection.box;
      EXPECT_TRUE(detection.runner_up) << seed << ' ' << detection.box;
    }
  }
  for (int solid = 1; solid <= kSolids; ++solid) {
    cv::Mat frame = GenerateBackdrop({200, 200}, solid);
    Show(solid, Pose::Similar(170, 5, {100, 100}), frame);
    const Query classify = Asking([](Query& q) { q.task = Query::Task::kClassify; });
    EXPECT_LT(Look(twins, frame, classify).ranking.at(0).score, 0.7) << solid;
  }
}

TEST(Recognize, ARegionIsClippedToTheFrameAndSetsTheSmallestSize) {
  cv::Mat frame = Room();
  const cv::Rect small = Show(2, Pose::Similar(52, 0, {560, 400}), frame);
  const auto found = Look(SolidsIndex(), frame, Asking([](Query& q) {
                            q.region = {440, 280, INT_MAX, 900};
                            q.labels = {"2 "};
                          }))
                         .detections;
  ASSERT_EQ(found.size(), 1);
  EXPECT_GT(Overlap(found[0].box, small), 0.7);
}

// Nearly all its cells are more common than the room's.
TEST(Recognize, APlainObjectIsFoundInEveryBusyRoom) {
  constexpr int kPlain = 5;
  const auto index = testing::ShippedModel()->MakeIndex({{KnowSolid("plain", kPlain, 10)}});
  for (int room = 1; room <= 12; ++room) {
    cv::Mat frame = Room(room);
    const cv::Rect box =
        Show(kPlain, Pose::Similar(110 + 10 * room, 0, {300, 240}), frame, 31 * room);
    const std::vector<Detection> found = Look(index, frame).detections;
    ASSERT_EQ(found.size(), 1) << room;
    EXPECT_GT(Overlap(found[0].box, box), 0.7) << room;
  }
}

TEST(Recognize, ARegionLabelsAndASmallerSizeChangeWhatIsFound) {
  cv::Mat frame = Room();
  Show(1, Pose::Similar(150, 0, {120, 200}), frame);
  const cv::Rect small = Show(2, Pose::Similar(52, 0, {500, 300}), frame);
  const auto labels = [&](const auto& change) {
    std::string text;
    for (const Detection& found : Look(SolidsIndex(), frame, Asking(change)).detections) {
      if (found.label == "1" || Overlap(found.box, small) > 0.7) text += found.label;
    }
    std::ranges::sort(text);
    return text;
  };
  EXPECT_EQ(labels([](Query&) {}), "1");
  EXPECT_EQ(labels([](Query& q) { q.min_size = 48; }), "12");
  EXPECT_EQ(labels([](Query& q) { q.min_size = 48, q.labels = {"2"}; }), "2");
  EXPECT_EQ(labels([](Query& q) { q.min_size = 48, q.region = {400, 200, 240, 200}; }), "2");
}

TEST(Recognize, EveryInstructionSetGivesTheSameAnswer) {
  cv::Mat frame = Room();
  Show(3, Pose::Similar(180, 15, {300, 250}), frame);
  const Detection usual = Look(SolidsIndex(), frame).detections.at(0);
  testing::ForEveryTarget([&] {
    const std::vector<Detection> found = Look(SolidsIndex(), frame).detections;
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].label, usual.label);
    EXPECT_NEAR(found[0].score, usual.score, 0.02);
    EXPECT_GT(Overlap(found[0].box, usual.box), 0.95);
  });
}

TEST(Recognize, TheAnswerDoesNotDependOnHowManyThreadsShareTheFrame) {
  cv::Mat frame = Room();
  Show(3, Pose::Similar(180, 15, {300, 250}), frame);
  const auto scores = [&](int threads) {
    std::vector<float> all;
    tbb::task_arena(threads).execute([&] {
      for (const Detection& found :
           Look(SolidsIndex(), frame, Asking([](Query& q) { q.threshold = 0; })).detections) {
        all.push_back(found.score);
      }
    });
    return all;
  };
  EXPECT_THAT(scores(1), ::testing::AllOf(::testing::Not(::testing::IsEmpty()), scores(3)));
}

TEST(Classify, RanksTheObjectFirstAndKnowsAStrangerFromIt) {
  const Query classify = Asking([](Query& q) { q.task = Query::Task::kClassify; });
  for (const int solid : {1, 2, 3, 4, 20, 21}) {
    cv::Mat frame = GenerateBackdrop({200, 200}, solid);
    Show(solid, Pose::Similar(170, 5, {100, 100}), frame);
    const Answer answer = Look(SolidsIndex(), frame, classify);
    ASSERT_EQ(answer.ranking.size(), kSolids);
    EXPECT_TRUE(std::ranges::is_sorted(answer.ranking, std::greater(), &LabelScore::score));
    EXPECT_EQ(answer.known ? answer.ranking[0].label : "",
              solid <= kSolids ? std::to_string(solid) : "");
  }
}

TEST(Classify, BearsAnyTilt) {
  const Query classify = Asking([](Query& q) { q.task = Query::Task::kClassify; });
  for (int tilt = 40; tilt < 360; tilt += 40) {
    const int solid = 1 + tilt / 40 % kSolids;
    cv::Mat frame = GenerateBackdrop({200, 200}, tilt);
    Show(solid, Pose::Similar(160, tilt, {100, 100}), frame);
    const Answer answer = Look(SolidsIndex(), frame, classify);
    EXPECT_TRUE(answer.known) << tilt;
    EXPECT_EQ(answer.ranking.at(0).label, std::to_string(solid)) << tilt;
  }
}

RC_GTEST_PROP(Glance, AnyFrameShapeGivesSoundScoresAndBoxes, (bool classify, uint8_t seed)) {
  const cv::Size size{*rc::gen::inRange(1, 160), *rc::gen::inRange(1, 160)};
  cv::Mat frame = GenerateBackdrop(size, seed);
  Show(1, Pose::Similar(20 + seed, seed, cv::Point(size / 2)), frame);
  const Answer answer = Look(SolidsIndex(), frame, Asking([&](Query& q) {
                               q.threshold = 0;
                               if (classify) q.task = Query::Task::kClassify;
                             }));
  float total = 0;
  for (const LabelScore& entry : answer.ranking) total += entry.score;
  RC_ASSERT(total >= 0 && total < 1.001F);
  for (const Detection& detection : answer.detections) {
    RC_ASSERT(detection.score >= 0 && detection.score <= 1);
    RC_ASSERT(!detection.box.empty() && (detection.box & cv::Rect({}, size)) == detection.box);
  }
}

TEST(Glance, RefusesAQueryByNamingItsField) {
  const auto looking = [](const auto& change) {
    return [=] { Look(SolidsIndex(), cv::Mat::zeros(2160, 3840, CV_8UC3), Asking(change)); };
  };
  constexpr auto kInvalid = Error::Code::kInvalidArgument;
  EXPECT_THAT(looking([](Query& q) { q.threshold = NAN; }), Refuses(kInvalid, "threshold"));
  EXPECT_THAT(looking([](Query& q) { q.min_size = 3; }), Refuses(kInvalid, "min_size"));
  EXPECT_THAT(looking([](Query& q) {
                q.region = {4000, 0, INT_MAX, 9};
              }),
              Refuses(kInvalid, "region"));
  EXPECT_THAT(looking([](Query& q) { q.labels = {"x"}; }),
              Refuses(Error::Code::kNotFound, "\"x\""));
  EXPECT_THAT(looking([](Query& q) { q.min_size = 24; }),
              Refuses(Error::Code::kResourceExhausted, "use at least"));
}

}  // namespace
}  // namespace ventral
