#include "trainer/evaluation/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace ventral {
namespace {

using nlohmann::ordered_json;

ordered_json FiguresToJson(const Tally& tally, const std::optional<double>& average_precision) {
  return {{"objects", tally.objects},
          {"hits", tally.hits},
          {"false_alarms", tally.false_alarms},
          {"precision", tally.Precision()},
          {"recall", tally.Recall()},
          {"ap", average_precision ? ordered_json(*average_precision) : ordered_json()}};
}

int CountLostAt(const Score& score, size_t step) {
  return std::ranges::count(score.misses, static_cast<LostStep>(step), &Mistake::lost_at);
}

}  // namespace

std::string SummarizeAsText(const Score& score, size_t images) {
  const Tally& tally = score.tally;
  std::string text = fmt::format("images     {}\n", images);
  if (score.accuracy) text += fmt::format("accuracy   {:.4f}\n", *score.accuracy);
  text += fmt::format("precision  {:.4f}  {} at threshold {:g}\n", tally.Precision(),
                      Counted(tally.false_alarms, "false alarm"), score.threshold);
  text += fmt::format("recall     {:.4f}  {} of {} found\n", tally.Recall(), tally.hits,
                      Counted(tally.objects, "object"));
  if (score.average_precision && !score.accuracy) {
    text += fmt::format("AP         {:.4f}  at IoU 0.5\n", *score.average_precision);
  }
  if (!score.accuracy && !score.misses.empty()) {
    text += "lost at   ";
    for (size_t step = 0; step < kLostStepNames.size(); ++step)
      text += fmt::format("{} {} {}", step > 0 ? "," : "", kLostStepNames[step],
                          CountLostAt(score, step));
    text += '\n';
  }
  for (const auto& [kind, figures] : score.kinds) {
    text += fmt::format("{}: a detection in {} of {}\n", Printable(kind), figures.with_detection,
                        Counted(figures.images, "image"));
  }
  return text;
}

std::string SummarizeAsJson(const Score& score, size_t images) {
  ordered_json json{{"images", images}};
  if (score.accuracy) json["accuracy"] = *score.accuracy;
  json.update(FiguresToJson(score.tally, score.average_precision));
  for (size_t step = 0; step < kLostStepNames.size() && !score.accuracy; ++step)
    json["lost_at"][std::string(kLostStepNames[step])] = CountLostAt(score, step);
  json["kinds"] = json["labels"] = ordered_json::object();
  json["confusions"] = ordered_json::array();
  for (const auto& [kind, figures] : score.kinds) {
    json["kinds"][kind] = {{"images", figures.images}, {"with_detection", figures.with_detection}};
  }
  for (const auto& [label, figures] : score.labels) {
    json["labels"][label] = FiguresToJson(figures.tally, figures.average_precision);
  }
  for (const auto& [pair, count] : score.confusions) {
    json["confusions"].push_back({{"truth", pair.first}, {"given", pair.second}, {"count", count}});
  }
  // Labels that come from folder names can hold any bytes.
  return json.dump(-1, ' ', true, ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace ventral
