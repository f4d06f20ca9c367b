#include "core/gallery/sql/migration.h"

#include <array>

#include "core/base/error.h"

namespace ventral {
namespace {

// From format 1 to 2, and so on.
constexpr std::array<const char*, kGalleryFormat - 1> kMigrations = {R"sql(
ALTER TABLE ventral.receipts ADD COLUMN input_digest TEXT NOT NULL DEFAULT '';
DELETE FROM ventral.receipts WHERE label NOT IN (SELECT label FROM ventral.objects);
)sql",
                                                                     R"sql(
ALTER TABLE ventral.views ADD COLUMN enrollment INT;
ALTER TABLE ventral.views ADD COLUMN number INT;
ALTER TABLE ventral.views ADD COLUMN source_name TEXT;
ALTER TABLE ventral.views ADD COLUMN source_frame INT;
ALTER TABLE ventral.views ADD COLUMN box_x INT;
ALTER TABLE ventral.views ADD COLUMN box_y INT;
ALTER TABLE ventral.views ADD COLUMN box_width INT;
ALTER TABLE ventral.views ADD COLUMN box_height INT;
)sql"};

}  // namespace

void CheckGalleryFormat(int64_t format, const std::string& name) {
  if (format < 1) throw Error(Error::Code::kDataLoss, name + " is damaged: it states no format");
  if (format <= kGalleryFormat) return;
  throw Error(Error::Code::kFailedPrecondition,
              name + " is from a newer Ventral: it has format " + std::to_string(format) +
                  ", and this program reads format " + std::to_string(kGalleryFormat));
}

void MigrateTables(sql::Database& database, int64_t format) {
  for (; format < kGalleryFormat; ++format) database.RunScript(kMigrations.at(format - 1));
}

}  // namespace ventral
