#include "core/recognition/classify/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/recognition/classify/support.h"
#include "core/recognition/verify/verifier.h"

namespace ventral {
namespace {

constexpr int kRankingProbes = 6;

constexpr size_t kMostVerified = 3;
constexpr float kCloseSupport = 0.35F;   // Of the best; such a rival is verified too.
constexpr float kVerdictWeight = 0.06F;  // Log support for each unit of verified log odds.
constexpr float kNotFoundLogOdds = -6;
constexpr float kLeastSupport = 1e-4F;
constexpr float kSupportSharpness = 8;  // Half the winner's support is 2^-8 of its score.

// The verifier tells an object from clutter, and hardly from another flavor of it. So of two
// that are verified, one needs twenty times the odds to count as told apart.
constexpr float kTwinLogOdds = 3;

int CountTwins(const Match& best, const std::vector<Match>& matches) {
  return std::ranges::count_if(matches, [&](const Match& rival) {
    return &rival != &best && rival.log_odds > best.log_odds - kTwinLogOdds;
  });
}

}  // namespace

Ranking Rank(const RealtimeIndex& index, const ImagePyramid& picture, const CellPyramid& pyramid) {
  const std::vector<Neighbors> neighbors =
      index.fine().Search(pyramid.AllCells(), {kRankingProbes});
  const Ballot ballot{index, index.fine(), kFineCells, pyramid, neighbors};
  const std::vector<float> support = GatherSupport(ballot);
  Ranking ranking;
  std::vector<Ranking::Entry>& entries = ranking.entries;
  for (int object = 0; object < std::ssize(support); ++object) {
    entries.push_back({object, support[object] + kLeastSupport});
  }
  std::ranges::stable_sort(entries, std::greater(), &Ranking::Entry::support);

  const Examiner examiner(index, picture);
  std::vector<Match> matches;
  const float close = kCloseSupport * entries[0].support;
  for (Ranking::Entry& entry : std::span(entries).first(std::min(entries.size(), kMostVerified))) {
    if (entry.support < close) break;
    const std::vector<Place> places = FindPlaces(ballot, 1, entry.object);
    if (places.empty()) continue;
    Match& match = matches.emplace_back(examiner.LookCoarsely(places[0]));
    examiner.LookWithIt(match);
    examiner.LookFinely(match);
    entry.support *= std::exp(kVerdictWeight * std::max(0.0F, match.log_odds - kNotFoundLogOdds));
  }
  std::ranges::stable_sort(entries, std::greater(), &Ranking::Entry::support);

  const auto found = std::ranges::find(matches, entries[0].object, &Match::object);
  if (found != matches.end()) {
    ranking.evidence.match = found->evidence;
    ranking.evidence.verified = 1;
    float rival = kNotFoundLogOdds;
    for (const Match& other : matches) {
      if (&other != &*found) rival = std::max(rival, other.log_odds);
    }
    ranking.evidence.lead = std::tanh((found->log_odds - rival) / 4);
    ranking.twins = CountTwins(*found, matches);
  }
  ranking.evidence.match.log_objects = LogObjects(entries.size());
  const auto plain = [&](size_t rank) {
    return rank < entries.size() ? support[entries[rank].object] + kLeastSupport : 0;
  };
  ranking.evidence.rival_support = plain(1) / plain(0);
  ranking.evidence.log_support = std::log(plain(0) / neighbors.size());
  ranking.log_odds = LogOdds(index.model().weights().verifiers.ranking, Flatten(ranking.evidence));
  if (found != matches.end()) ranking.log_odds -= found->refuted;
  return ranking;
}

std::vector<LabelScore> ScoreRanking(const Index& index, const std::vector<Ranking::Entry>& entries,
                                     float log_odds, int twins) {
  const double odds = std::exp(1.0 * log_odds);
  std::vector<double> shares;
  shares.reserve(entries.size());
  for (const Ranking::Entry& entry : entries) {
    shares.push_back(std::pow(entry.support / entries[0].support, kSupportSharpness));
  }
  // The others divide what the first leaves, as far as their support goes.
  const double first = odds / (1 + odds * (1 + twins));
  const double others = std::accumulate(shares.begin() + 1, shares.end(), 1e-30);
  const double unit = std::min(first, (1 - first) / others);
  std::vector<LabelScore> scores;
  for (size_t i = 0; i < shares.size(); ++i) {
    scores.push_back({index.objects()[entries[i].object]->label,
                      static_cast<float>(i == 0 ? first : unit * shares[i])});
  }
  return scores;
}

}  // namespace ventral
