#include "core/gallery/sql/corrections.h"

#include "core/base/error.h"

namespace ventral {

void ReadCorrections(sql::Database& database, const std::map<int64_t, ObjectEntry*>& entries) {
  if (entries.empty()) return;
  const auto for_each_row = [&](const char* sql, const auto& take) {
    for (sql::Row& row : database.Query(sql, {entries.begin()->first, entries.rbegin()->first})) {
      if (const auto entry = entries.find(row.Integer(0)); entry != entries.end())
        take(row, *entry->second);
    }
  };
  for_each_row(
      "SELECT id, threshold, size_meters, stamp FROM ventral.objects WHERE id BETWEEN $1 AND $2",
      [](sql::Row& row, ObjectEntry& entry) {
        entry.properties.threshold = row.Real(1);
        entry.properties.size_meters = row.Real(2);
        entry.stamp = row.Integer(3);
      });
  for_each_row(
      "SELECT object_id, key, value FROM ventral.object_data WHERE object_id BETWEEN $1 AND $2",
      [](sql::Row& row, ObjectEntry& entry) {
        entry.properties.data[row.Bytes(1)] = row.Bytes(2);
      });
  for_each_row(
      "SELECT object_id, id FROM ventral.counter_examples WHERE object_id BETWEEN $1 AND $2 "
      "ORDER BY id",
      [](sql::Row& row, ObjectEntry& entry) { entry.counter_examples.push_back(row.Integer(1)); });
}

bool ChangeProperties(sql::Database& database, int64_t object, const PropertyChange& change) {
  ObjectEntry before;
  ReadCorrections(database, {{object, &before}});
  const ObjectProperties after = Changed(before.properties, change);
  if (after == before.properties) return false;
  database.Run("UPDATE ventral.objects SET threshold = $1, size_meters = $2 WHERE id = $3",
               {after.threshold, after.size_meters, object});
  database.Run("DELETE FROM ventral.object_data WHERE object_id = $1", {object});
  for (const auto& [key, value] : after.data)
    database.Run("INSERT INTO ventral.object_data VALUES ($1, $2, $3)", {object, key, value});
  return true;
}

InsertedRow InsertCounterExample(sql::Database& database, int64_t object, const StoredView& view) {
  const std::vector<sql::Parameter> row{object, sql::Blob{view.pixels_jpeg},
                                        sql::Blob{view.mask_png}};
  if (const auto id = database.Run("SELECT id FROM ventral.counter_examples WHERE object_id = $1 "
                                   "AND pixels_jpeg = $2 AND mask_png = $3",
                                   row)) {
    return {*id, false};
  }
  if (database.Run("SELECT count(*) FROM ventral.counter_examples WHERE object_id = $1",
                   {object}) >= kMaxCounterExamples) {
    throw Error(Error::Code::kResourceExhausted,
                "an object can have " + std::to_string(kMaxCounterExamples) +
                    " counter-examples at most; remove some, or enroll the look-alike");
  }
  const auto id = database.Run(
      "INSERT INTO ventral.counter_examples (object_id, pixels_jpeg, mask_png) VALUES ($1, $2, $3) "
      "RETURNING id",
      row);
  return {id.value(), true};
}

}  // namespace ventral
