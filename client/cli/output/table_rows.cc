#include "client/cli/output/table_rows.h"

#include <fmt/core.h>

#include "core/base/text.h"

// Rows are printed as they come, so columns have set widths and the file's name goes last.
namespace ventral {
namespace {

std::string Row(std::string_view label, std::string_view score, std::string_view detail,
                std::string_view frame, std::string_view source) {
  return fmt::format("{:<20}  {:>5}  {:<24}  {:>5}  {}\n", Printable(label), score,
                     Printable(detail), frame, Printable(source));
}

std::string Score(float score) { return fmt::format("{:.2f}", score); }

}  // namespace

std::string TableRows(const std::string& source, int frame, const v1::RecognizeResponse& response,
                      bool first) {
  std::string rows = first ? Row("LABEL", "SCORE", "X,Y,W,H", "FRAME", "SOURCE") : "";
  if (response.detections().empty()) rows += Row("(none)", "", "", std::to_string(frame), source);
  for (const v1::Detection& detection : response.detections()) {
    const v1::Box& box = detection.box();
    rows += Row(detection.label(), Score(detection.score()),
                fmt::format("{},{},{},{}", box.x(), box.y(), box.width(), box.height()),
                std::to_string(frame), source);
  }
  return rows;
}

std::string TableRows(const std::string& source, int frame, const v1::ClassifyResponse& response,
                      bool first) {
  const std::string heading = first ? Row("LABEL", "SCORE", "NEXT BEST", "FRAME", "SOURCE") : "";
  const auto& ranking = response.ranking();
  const bool known = response.known() && !ranking.empty();
  const int next = known ? 1 : 0;
  const std::string next_best =
      next < ranking.size() ? ranking[next].label() + " " + Score(ranking[next].score()) : "";
  return heading + Row(known ? ranking[0].label() : "(unknown)",
                       known ? Score(ranking[0].score()) : "", next_best, std::to_string(frame),
                       source);
}

}  // namespace ventral
