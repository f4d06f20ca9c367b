#include "trainer/evaluation/score.h"

#include <algorithm>

#include "core/base/geometry/overlap.h"
#include "trainer/evaluation/matching.h"

namespace ventral {
namespace {

// The label of the first of `things` that has the same place as `subject` and another name.
std::string RivalOf(const auto& subject, const auto& things) {
  const auto rival = std::ranges::find_if(things, [&](const auto& thing) {
    return thing.label != subject.label && Overlap(thing.box, subject.box) >= kHitOverlap;
  });
  return rival == things.end() ? "" : rival->label;
}

void CountObjects(const Trial& trial, size_t number, const std::vector<Verdict>& verdicts,
                  Score& score) {
  for (const TrueObject& object : trial.truth) {
    if (object.crowd) continue;
    Tally& tally = score.labels[object.label].tally;
    ++tally.objects;
    const auto found = std::ranges::find(verdicts, &object, &Verdict::hit);
    const bool seen = found != verdicts.end();
    if (seen && found->detection->score >= score.threshold) {
      ++tally.hits;
    } else {
      score.misses.push_back({number, object.box, object.label, seen ? found->detection->score : 0,
                              RivalOf(object, trial.answer.detections),
                              FindLostStep(object, trial.answer)});
    }
  }
}

void CountFalseAlarms(const Trial& trial, size_t number, const std::vector<Verdict>& verdicts,
                      Score& score) {
  for (const auto& [detection, hit] : verdicts) {
    if (hit != nullptr || detection->score < score.threshold) continue;
    ++score.labels[detection->label].tally.false_alarms;
    const std::string other = RivalOf(*detection, trial.truth);
    if (!other.empty()) ++score.confusions[{other, detection->label}];
    score.false_alarms.push_back(
        {number, detection->box, detection->label, detection->score, other});
  }
}

void CountKind(const Trial& trial, Score& score) {
  if (trial.kind.empty()) return;
  KindFigures& kind = score.kinds[trial.kind];
  ++kind.images;
  const auto reported = [&](const Detection& found) { return found.score >= score.threshold; };
  if (std::ranges::any_of(trial.answer.detections, reported)) ++kind.with_detection;
}

void SumLabels(std::map<std::string, std::vector<Guess>>& guesses, Score& score) {
  double sum = 0;
  int present = 0;
  for (auto& [label, figures] : score.labels) {
    score.tally.objects += figures.tally.objects;
    score.tally.hits += figures.tally.hits;
    score.tally.false_alarms += figures.tally.false_alarms;
    if (figures.tally.objects == 0) continue;
    const double area = AveragePrecision(TraceCurve(guesses[label], figures.tally.objects));
    figures.average_precision = area;
    sum += area;
    ++present;
  }
  if (present > 0) score.average_precision = sum / present;
}

// The same trial, with the true and the best label in one box.
Trial AsDetection(const Trial& ranked) {
  const cv::Rect box(0, 0, 1, 1);
  Trial trial{ranked.file, ranked.kind, {{ranked.truth.at(0).label, box}}, {}};
  if (!ranked.answer.ranking.empty()) {
    Detection& best = trial.answer.detections.emplace_back();
    best.label = ranked.answer.ranking[0].label;
    best.score = ranked.answer.ranking[0].score;
    best.box = box;
  }
  return trial;
}

}  // namespace

Score ScoreDetections(const std::vector<Trial>& trials, float threshold) {
  Score score;
  score.threshold = threshold;
  std::vector<Guess> guesses;
  std::map<std::string, std::vector<Guess>> guesses_by_label;
  for (size_t number = 0; number < trials.size(); ++number) {
    const Trial& trial = trials[number];
    const std::vector<Verdict> verdicts = MatchToTruth(trial.answer.detections, trial.truth);
    CountObjects(trial, number, verdicts, score);
    CountFalseAlarms(trial, number, verdicts, score);
    CountKind(trial, score);
    for (const auto& [detection, hit] : verdicts) {
      guesses.push_back({detection->score, hit != nullptr});
      guesses_by_label[detection->label].push_back(guesses.back());
    }
  }
  SumLabels(guesses_by_label, score);
  score.curve = TraceCurve(std::move(guesses), score.tally.objects);
  std::ranges::stable_sort(score.false_alarms, std::greater(), &Mistake::score);
  // Of objects that were not seen at all, the largest had the least excuse.
  std::ranges::stable_sort(score.misses, {}, [](const Mistake& miss) {
    return std::pair(miss.score, -1.0 * miss.box.width * miss.box.height);
  });
  return score;
}

Score ScoreRankings(const std::vector<Trial>& trials, float threshold) {
  std::vector<Trial> boxed(trials.size());
  std::ranges::transform(trials, boxed.begin(), AsDetection);
  Score score = ScoreDetections(boxed, threshold);
  Score forced = ScoreDetections(boxed, 0);
  score.accuracy = forced.tally.Recall();
  score.confusions = std::move(forced.confusions);
  for (Mistake& miss : score.misses) {
    miss.box = {};
    miss.lost_at.reset();
  }
  for (Mistake& alarm : score.false_alarms) alarm.box = {};
  return score;
}

}  // namespace ventral
