#pragma once

#include <map>
#include <set>

#include "core/gallery/gallery.h"
#include "core/gallery/sql/database.h"

// The columns of `views` that say how each came.
namespace ventral {

std::map<int64_t, ViewHistory> ReadViewHistories(sql::Database& database, int64_t object);
void WriteViewHistory(sql::Database& database, int64_t view_id, const ViewHistory& history);

// The ids that Gallery::Undo's arguments name. Throws Error for any that names none.
std::set<int64_t> ViewsOfEnrollment(const std::map<int64_t, ViewHistory>& histories,
                                    std::optional<uint64_t> enrollment,
                                    const std::vector<int>& numbers);

}  // namespace ventral
