#include "client/cli/output/table_rows.h"

#include <fmt/chrono.h>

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

std::string BoxText(const v1::Box& box) {
  return fmt::format("{},{},{},{}", box.x(), box.y(), box.width(), box.height());
}

std::string TableRows(const std::string& source, int frame, const v1::RecognizeResponse& response,
                      bool first) {
  std::string rows = first ? Row("LABEL", "SCORE", "X,Y,W,H", "FRAME", "SOURCE") : "";
  if (response.detections().empty()) rows += Row("(none)", "", "", std::to_string(frame), source);
  for (const v1::Detection& detection : response.detections()) {
    rows += Row(detection.label(), Score(detection.score()), BoxText(detection.box()),
                std::to_string(frame), source);
    if (!detection.has_placement()) continue;
    const v1::Vector3& at = detection.placement().position();
    rows += fmt::format("  at {:.3f}, {:.3f}, {:.3f} m{}\n", at.x(), at.y(), at.z(),
                        detection.placement().estimated() ? ", estimated from its size" : "");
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

std::string TableRow(const v1::Event& event) {
  return fmt::format("{:%T}  {:<8}  {} #{}{}\n", fmt::localtime(event.timestamp().seconds()),
                     event.kind() == v1::EVENT_KIND_APPEARED ? "appeared" : "left",
                     Printable(event.detection().label()), event.detection().track_id(),
                     event.interrupted() ? "  (interrupted: it may still be there)" : "");
}

}  // namespace ventral
