#include "trainer/evaluation/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/base/error.h"
#include "core/base/text.h"
#include "trainer/evaluation/chart.h"
#include "trainer/evaluation/summary.h"
#include "trainer/evaluation/thumbnail.h"

namespace ventral {
namespace {

constexpr size_t kMistakesShown = 40;  // Of each sort: about two screens.

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Ventral evaluation</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #222; max-width: 1100px; margin: 2em auto;
       padding: 0 1em; overflow-wrap: anywhere }
section { display: flex; flex-wrap: wrap; gap: 16px }
figure { margin: 0 }
.sheet figure { width: 200px; font-size: 13px }
img { display: block; width: 200px; height: 200px; object-fit: contain; background: #eee }
small { display: block; color: #666 }
table { border-collapse: collapse }
th, td { padding: 2px 24px 2px 0; text-align: left; border-bottom: 1px solid #ddd }
.precision { color: #0a62c2 } .recall { color: #c25400 }
path { stroke: #ddd } circle { fill: currentColor }
polyline { fill: none; stroke: currentColor; stroke-width: 2 }
text { font-size: 12px; text-anchor: middle; fill: #666 }
</style>
)";

// For an element's content, which is the only place that labels and file names go.
std::string EscapeHtml(std::string_view text) {
  std::string html;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      html += fmt::format("&#{};", static_cast<int>(c));
    } else {
      html += c;
    }
  }
  return html;
}

std::string NameAsHtml(std::string_view name) { return EscapeHtml(Printable(name)); }

std::string ConfusionTable(const Score& score) {
  if (score.confusions.empty()) return "<p>None.";
  std::vector<std::pair<std::pair<std::string, std::string>, int>> rows(score.confusions.begin(),
                                                                        score.confusions.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  std::string html = "<table><tr><th>object<th>taken for<th>times\n";
  for (const auto& [pair, count] : rows) {
    html += fmt::format("<tr><td>{}<td>{}<td>{}\n", NameAsHtml(pair.first), NameAsHtml(pair.second),
                        count);
  }
  return html + "</table>";
}

std::string LabelTable(const Score& score) {
  std::string html = "<table><tr><th>label<th>objects<th>found<th>false alarms<th>AP\n";
  for (const auto& [label, figures] : score.labels) {
    const auto& [tally, area] = figures;
    html += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n", NameAsHtml(label), tally.objects,
                        tally.hits, tally.false_alarms, area ? fmt::format("{:.3f}", *area) : "");
  }
  return html + "</table>";
}

std::string PictureOrCause(const std::filesystem::path& file, const cv::Rect& box) {
  try {
    return InlineThumbnail(file, box);
  } catch (const Error& error) {
    return NameAsHtml(error.what());
  }
}

std::string MistakeSheet(const std::vector<Trial>& trials, std::span<const Mistake> mistakes,
                         const std::string& relation) {
  if (mistakes.empty()) return "<p>None.";
  const size_t shown = std::min(mistakes.size(), kMistakesShown);
  std::string html =
      fmt::format(R"(<p>{} of {}, worst first.<section class="sheet">)", shown, mistakes.size());
  for (const Mistake& mistake : mistakes.first(shown)) {
    const std::filesystem::path& file = trials[mistake.trial].file;
    html += fmt::format(
        "<figure>{}<figcaption><b>{}</b> {:.2f}{}{}<small>{}</small></figcaption></figure>\n",
        PictureOrCause(file, mistake.box), NameAsHtml(mistake.label), mistake.score,
        mistake.lost_at
            ? fmt::format(", lost at {}", kLostStepNames[static_cast<size_t>(*mistake.lost_at)])
            : "",
        mistake.other.empty() ? "" : relation + NameAsHtml(mistake.other),
        NameAsHtml(file.filename().string()));
  }
  return html + "</section>";
}

}  // namespace

std::string RenderReport(const std::string& title, const std::vector<Trial>& trials,
                         const Score& score) {
  return fmt::format(
      "{}<h1>{}</h1>\n<pre>{}</pre>\n"
      "<h2>Curves</h2><p>Dots mark the threshold.<section>{}</section>\n"
      "<h2>Misses</h2>{}\n<h2>False alarms</h2>{}\n<h2>Confusions</h2>{}\n<h2>Labels</h2>{}\n",
      kPageHead, NameAsHtml(title), EscapeHtml(SummarizeAsText(score, trials.size())),
      DrawCharts(score.curve, {score.threshold, score.tally}),
      MistakeSheet(trials, score.misses, ", best guess "),
      MistakeSheet(trials, score.false_alarms, ", really "), ConfusionTable(score),
      LabelTable(score));
}

}  // namespace ventral
