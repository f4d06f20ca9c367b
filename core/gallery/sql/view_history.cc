#include "core/gallery/sql/view_history.h"

#include "core/base/error.h"

namespace ventral {

std::map<int64_t, ViewHistory> ReadViewHistories(sql::Database& database, int64_t object) {
  std::map<int64_t, ViewHistory> histories;
  for (sql::Row& row : database.Query(
           "SELECT id, enrollment, number, source_name, source_frame, box_x, box_y, box_width, "
           "box_height FROM ventral.views WHERE object_id = $1 AND enrollment IS NOT NULL",
           {object})) {
    const auto number = [&](size_t column) { return static_cast<int>(row.Integer(column)); };
    ViewHistory& history =
        histories[row.Integer(0)] = {{}, static_cast<uint64_t>(row.Integer(1)), number(2)};
    if (std::holds_alternative<std::string>(row.values[3]))
      history.source = {row.Bytes(3), number(4), {number(5), number(6), number(7), number(8)}};
  }
  return histories;
}

void WriteViewHistory(sql::Database& database, int64_t view_id, const ViewHistory& history) {
  database.Run("UPDATE ventral.views SET enrollment = $1, number = $2 WHERE id = $3",
               {static_cast<int64_t>(history.enrollment), int64_t{history.number}, view_id});
  if (!history.source) return;
  const auto& [name, frame, box] = *history.source;
  database.Run(
      "UPDATE ventral.views SET source_name = $1, source_frame = $2, box_x = $3, box_y = $4, "
      "box_width = $5, box_height = $6 WHERE id = $7",
      {name, int64_t{frame}, int64_t{box.x}, int64_t{box.y}, int64_t{box.width},
       int64_t{box.height}, view_id});
}

std::set<int64_t> ViewsOfEnrollment(const std::map<int64_t, ViewHistory>& histories,
                                    std::optional<uint64_t> enrollment,
                                    const std::vector<int>& numbers) {
  if (histories.empty()) {
    throw Error(Error::Code::kFailedPrecondition,
                "its views were stored before enrollments were recorded; remove them by their ids");
  }
  // Ids rise with time.
  const uint64_t chosen = enrollment.value_or(histories.rbegin()->second.enrollment);
  const std::string name = "enrollment " + std::to_string(chosen);
  std::map<int, int64_t> by_number;
  std::set<int64_t> ids;
  for (const auto& [id, history] : histories) {
    if (history.enrollment != chosen) continue;
    by_number[history.number] = id;
    if (numbers.empty()) ids.insert(id);
  }
  if (by_number.empty()) throw Error(Error::Code::kNotFound, "it has no view of " + name);
  for (const int number : numbers) {
    if (!by_number.contains(number))
      throw Error(Error::Code::kNotFound,
                  "it has no view number " + std::to_string(number) + " of " + name);
    ids.insert(by_number[number]);
  }
  return ids;
}

}  // namespace ventral
