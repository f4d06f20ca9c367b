#include "core/recognition/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ventral {
namespace {

constexpr int kRankingProbes = 6;
constexpr int kRankingFloor = 1400;     // Relative to chance, in the units of kSameCell.
constexpr float kSupportSharpness = 8;  // Half the winner's support is 2^-8 of its score.
constexpr int kRankingPlaces = 2;
constexpr int kBackgroundRank = 4;

constexpr float kXBurst = 0;
constexpr float kXPow = 1;
constexpr float kXNorm = 0;
constexpr float kXSigma = 0.22F;
constexpr float kXRival = 3;
constexpr float kXSize = 0.3F;
constexpr float kXLevel = 0;
constexpr float kXRaw = 0;
// For each object, the sum over cells of how much nearer it is than the neighbors at large.
std::vector<float> GatherSupport(const Index& index, const Pyramid& pyramid, std::span<const Neighbors> all_neighbors) {
  struct Hit {
    int similarity;
    int id;
    int object;
  };
  std::vector<Hit> votes;
  std::vector<float> focus;
  for (const CellGrid& g : pyramid.levels) for (int y = 0; y < g.rows; ++y) for (int x = 0; x < g.columns; ++x) {
    float dx = (x + .5F) / g.columns - .5F, dy = (y + .5F) / g.rows - .5F;
    focus.push_back(std::exp(-(dx * dx + dy * dy) / (2 * kXSigma * kXSigma)) * std::pow(g.rows / 16.F, kXLevel));
  }
  int q = -1;
  for (const Neighbors& neighbors : all_neighbors) {
    ++q; size_t first = votes.size();
    std::array<Hit, kBlockCells> hits{};
    for (int lane = 0; lane < kBlockCells; ++lane) {
      hits[lane] = {neighbors.similarities[lane], neighbors.Id(lane), 0};
    }
    std::ranges::sort(hits, std::greater(), &Hit::similarity);
    const int background = std::max(kRankingFloor, hits[kBlockCells - kBackgroundRank].similarity);
    for (auto hit = hits.begin(); hit->similarity > background; ++hit) {
      hit->object = index.views()[index.fine().origin(hit->id).view].object;
      if (std::ranges::find(hits.begin(), hit, hit->object, &Hit::object) == hit) {
        votes.push_back({hit->similarity - background, hit->id, hit->object});
      }
    }
    if (votes.size() > first) votes[first].similarity += kXRival * (votes[first].similarity - (votes.size() > first + 1 ? votes[first + 1].similarity : 0));
    for (size_t i = first; i < votes.size(); ++i) votes[i].similarity = focus[q] * kSameCell * std::pow(votes[i].similarity / kSameCell, kXPow);
  }
  // A plain background would otherwise vote hundreds of times for the same few stored cells.
  std::ranges::sort(votes, std::greater(), [](const Hit& hit) { return std::pair(hit.id, hit.similarity); });
  std::vector<float> support(index.objects().size());
  float w = 1;
  for (size_t i = 0; i < votes.size(); ++i) {
    w = (i == 0 || votes[i].id != votes[i - 1].id) ? 1 : w * kXBurst;
    support[votes[i].object] += w * votes[i].similarity / kSameCell * std::pow(index.views()[index.fine().origin(votes[i].id).view].vote_weight, kXNorm);
  }
  for (size_t o = 0; o < support.size(); ++o) { float n = 0; for (auto& v : index.objects()[o]->views) n += v.features.fine.size(); support[o] *= std::pow(n / 1000, -kXSize); }
  return support;
}

}  // namespace

Ranking Rank(const Index& index, const Retina& retina, const Pyramid& pyramid) {
  const std::vector<Neighbors> neighbors =
      index.fine().Search(index.model(), pyramid.AllCells(), kRankingProbes);
  const std::vector<float> support = GatherSupport(index, pyramid, neighbors);
  Ranking ranking;
  for (int object = 0; object < std::ssize(support); ++object) {
    ranking.entries.push_back({object, support[object] + 1e-3F});
  }
  std::ranges::stable_sort(ranking.entries, std::greater(), &Ranking::Entry::support);

  const Ballot ballot{index, index.fine(), kFineCells, pyramid, neighbors};
  const std::vector<Match> matches =
      Verify(index, retina, FindPlaces(ballot, kRankingPlaces, ranking.entries[0].object), 1);
  if (!matches.empty()) std::ranges::copy(matches[0].evidence, ranking.evidence.begin());
  const float best = ranking.entries[0].support;
  const float second = support.size() > 1 ? ranking.entries[1].support : 0;
  std::ranges::copy(std::array{matches.empty() ? 0.0F : 1.0F, second / best,
                               std::log(best / neighbors.size()),
                               std::log(static_cast<float>(support.size()))},
                    ranking.evidence.begin() + kMatchMeasurements);
  return ranking;
}

std::vector<LabelScore> ScoreRanking(const Index& index, const Ranking& ranking) {
  const double odds = std::exp(1.0 * index.model().weights().ranking.LogOdds(ranking.evidence));
  std::vector<double> shares;
  for (const Ranking::Entry& entry : ranking.entries) {
    shares.push_back(std::pow(entry.support / ranking.entries[0].support, kSupportSharpness));
  }
  // The others divide what the first leaves, as far as their support goes.
  const double first = odds / (1 + odds);
  const double others = std::accumulate(shares.begin() + 1, shares.end(), 1e-30);
  const double unit = std::min(first, (1 - first) / others);
  std::vector<LabelScore> scores;
  for (size_t i = 0; i < shares.size(); ++i) {
    scores.push_back({index.objects()[ranking.entries[i].object]->label,
                      static_cast<float>(i == 0 ? first : unit * shares[i])});
  }
  return scores;
}

}  // namespace ventral
