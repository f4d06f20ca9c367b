#include "core/recognition/track/tracker.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

namespace ventral {
namespace {

using std::chrono::milliseconds;

Detection At(int x, float score = 0.95F, const std::string& label = "mug") {
  Detection detection;
  detection.label = label;
  detection.score = score;
  detection.box = {x, 50, 100, 100};
  return detection;
}

class Film {
 public:
  explicit Film(milliseconds interval = milliseconds(33)) : interval_(interval) {}

  std::vector<Detection> Next(const std::vector<Detection>& found = {}) {
    return tracker_.Update(found, now_ += interval_, std::nullopt);
  }

  // A digit is a score in tenths and "." a miss. Gives "O" for observed, "r" for remembered.
  std::string Play(const std::string& scores) {
    std::string reports;
    for (const char score : scores) {
      const auto reported = score == '.' ? Next() : Next({At(0, (score - '0') / 10.0F + 0.05F)});
      reports += reported.empty() ? '.' : reported[0].track->observed ? 'O' : 'r';
    }
    return reports;
  }

  // "+" for each that appeared and "-" for each that left, with its id.
  std::string Events() {
    std::string text;
    for (const TrackEvent& event : tracker_.TakeEvents()) {
      text += event.kind == TrackEvent::Kind::kAppeared ? "+" : event.interrupted ? "!" : "-";
      text += std::to_string(event.detection.track->id);
    }
    return text;
  }

  void Forget() {
    tracker_.Forget([](const std::string&) { return true; });
  }

  [[nodiscard]] Timestamp now() const { return now_; }

 private:
  Tracker tracker_;
  milliseconds interval_;
  Timestamp now_;
};

TEST(Tracker, AOneFrameFalseAlarmIsNeverReported) {
  EXPECT_EQ(Film().Play("..9....9..9..."), "..............");
  EXPECT_EQ(Film().Play("7..."), "....");
  EXPECT_EQ(Film().Play(".92.."), ".....");
  EXPECT_EQ(Film().Play(".4494449"), "........");
}

TEST(Tracker, ASureObjectInTheVeryFirstFrameIsReportedButNotRemembered) {
  EXPECT_EQ(Film().Play("9.."), "O..");
}

TEST(Tracker, AnObjectIsReportedWithinThreeFramesOfAppearing) {
  EXPECT_EQ(Film().Play(".555"), "..OO");
  EXPECT_EQ(Film().Play(".8.8"), "...O");
  EXPECT_EQ(Film().Play(".22255"), ".....O");
}

TEST(Tracker, DoubtfulFramesCarryASureTrackButStartNone) {
  EXPECT_EQ(Film().Play(".99393"), "..OOOO");
  EXPECT_EQ(Film().Play(".4444444"), "........");
}

TEST(Tracker, AOneFrameMissIsRememberedAsSuchUnderTheSameId) {
  Film film;
  film.Play(".5");
  const Track before = film.Next({At(0, 0.55F)}).at(0).track.value();
  const Track during = film.Next().at(0).track.value();
  EXPECT_FALSE(during.observed);
  EXPECT_EQ(during.last_seen, before.last_seen);
  EXPECT_EQ(during.id, before.id);
  EXPECT_EQ(film.Next({At(0)}).at(0).track->id, before.id);
}

RC_GTEST_PROP(Tracker, WhatLeftIsNeverReportedAfterHalfASecondAtAnyFrameRate, ()) {
  Film film(milliseconds(*rc::gen::inRange(0, 2000)));
  RC_ASSERT(film.Play("99999") == "OOOOO");
  const Timestamp left = film.now();
  for (int frame = 0; !film.Next().empty(); ++frame) {
    RC_ASSERT(film.now() - left < milliseconds(500));
    RC_ASSERT(frame < 10);
  }
}

TEST(Tracker, JitterIsSmoothedAndMotionIsFollowedWithoutLag) {
  Film film;
  film.Next({At(100)});
  const Detection jittered = film.Next({At(102)}).at(0);
  EXPECT_EQ(jittered.box.x, 101);
  EXPECT_EQ(jittered.track->raw_box.x, 102);
  EXPECT_EQ(film.Next({At(140)}).at(0).box.x, 140);
}

TEST(Tracker, AnotherObjectInItsPlaceEndsTheMemory) {
  Film film;
  film.Play("999");
  EXPECT_EQ(film.Next({At(0, 0.95F, "can")}).at(0).label, "mug");
  EXPECT_THAT(film.Next({At(0, 0.95F, "can")}),
              ::testing::ElementsAre(::testing::Field(&Detection::label, "can")));
}

TEST(Tracker, AGapOfUnderTwoSecondsIsNoEvent) {
  Film film(milliseconds(100));
  film.Play("9.....");
  EXPECT_EQ(film.Events(), "");
  film.Play("99" + std::string(18, '.') + "99" + std::string(30, '3') + "99");
  EXPECT_EQ(film.Events(), "+2");
  film.Play(std::string(21, '.'));
  EXPECT_EQ(film.Events(), "-2");
}

TEST(Tracker, SomethingDoubtfulInItsPlaceDoesNotHoldAnObjectForGood) {
  Film film(milliseconds(100));
  film.Play("99" + std::string(70, '3'));
  EXPECT_EQ(film.Events(), "+1-1");
}

TEST(Tracker, AnObjectThatJumpsKeepsItsTrackAndASecondCopyGetsItsOwn) {
  Film film;
  film.Play("999");
  for (int i = 0; i < 3; ++i) film.Next({At(400)});
  EXPECT_EQ(film.Events(), "+1");
  for (int i = 0; i < 3; ++i) film.Next({At(400), At(0)});
  EXPECT_EQ(film.Events(), "+2");
  film.Forget();
  EXPECT_THAT(film.Events(), ::testing::AnyOf("!1!2", "!2!1"));
}

TEST(Tracker, AnObjectsOwnThresholdHolds) {
  Film film;
  Detection strict = At(0, 0.7F);
  strict.properties.threshold = 0.8F;
  Detection lenient = At(300, 0.35F, "can");
  lenient.properties.threshold = 0.3F;
  film.Next({strict, lenient});
  EXPECT_THAT(film.Next({strict, lenient}),
              ::testing::ElementsAre(::testing::Field(&Detection::label, "can")));
}

RC_GTEST_PROP(Tracker, EachTrackAppearsOnceAndThenLeavesOnce, ()) {
  Tracker tracker;
  Timestamp now;
  for (int frame = 0; frame < 80; ++frame) {
    std::vector<Detection> found;
    for (const int x : {0, 90, 400}) {
      if (*rc::gen::arbitrary<bool>()) found.push_back(At(x, *rc::gen::element(0.3F, 0.6F, 0.99F)));
    }
    now += milliseconds(*rc::gen::element(30, 30, 30, 30, 900, -50));
    std::set<uint64_t> reported;
    for (const Detection& seen : tracker.Update(found, now, std::nullopt))
      RC_ASSERT(reported.insert(seen.track->id).second);
  }
  tracker.Forget([](const std::string&) { return true; });
  std::map<uint64_t, std::vector<TrackEvent::Kind>> lives;
  for (const TrackEvent& event : tracker.TakeEvents())
    lives[event.detection.track->id].push_back(event.kind);
  for (const auto& [id, life] : lives)
    RC_ASSERT(life == std::vector({TrackEvent::Kind::kAppeared, TrackEvent::Kind::kLeft}));
}

RC_GTEST_PROP(Tracker, MovingCopiesKeepTheirOwnIds, ()) {
  Film film;
  std::set<std::pair<uint64_t, bool>> ids;  // And whether it is the left one.
  for (int frame = 0, x = 0; frame < 30; ++frame, x += *rc::gen::inRange(-25, 26)) {
    std::vector<Detection> found{At(x), At(x + 105)};
    if (*rc::gen::arbitrary<bool>()) std::swap(found[0], found[1]);
    for (const Detection& seen : film.Next(found))
      ids.emplace(seen.track->id, seen.track->raw_box.x == x);
  }
  RC_ASSERT(ids.size() == 2U);
}

}  // namespace
}  // namespace ventral
