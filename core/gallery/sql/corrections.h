#pragma once

#include <map>

#include "core/gallery/gallery.h"
#include "core/gallery/sql/database.h"

// The rows with an object's properties and counter-examples. Each call is within a transaction.
namespace ventral {

// Fills in those of the entries, which are by their objects' ids.
void ReadCorrections(sql::Database& database, const std::map<int64_t, ObjectEntry*>& entries);

// Returns whether they differ now.
bool ChangeProperties(sql::Database& database, int64_t object, const PropertyChange& change);

struct InsertedRow {
  int64_t id;
  bool is_new;
};

InsertedRow InsertCounterExample(sql::Database& database, int64_t object, const StoredView& view);

}  // namespace ventral
