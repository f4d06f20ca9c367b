#include "core/gallery/sql/migration.h"

#include <array>
#include <random>

#include "core/base/error.h"

namespace ventral {
namespace {

constexpr const char* kToFormat2 = R"sql(
ALTER TABLE ventral.receipts ADD COLUMN input_digest TEXT NOT NULL DEFAULT '';
DELETE FROM ventral.receipts WHERE label NOT IN (SELECT label FROM ventral.objects);
)sql";

constexpr const char* kToFormat3 = R"sql(
ALTER TABLE ventral.views ADD COLUMN enrollment INT;
ALTER TABLE ventral.views ADD COLUMN number INT;
ALTER TABLE ventral.views ADD COLUMN source_name TEXT;
ALTER TABLE ventral.views ADD COLUMN source_frame INT;
ALTER TABLE ventral.views ADD COLUMN box_x INT;
ALTER TABLE ventral.views ADD COLUMN box_y INT;
ALTER TABLE ventral.views ADD COLUMN box_width INT;
ALTER TABLE ventral.views ADD COLUMN box_height INT;
)sql";

std::string ToFormat4(const SqlDialect& words) {
  const std::string object = "object_id " + words.integer + " NOT NULL REFERENCES " +
                             words.own_schema + "objects ON DELETE CASCADE, ";
  return "ALTER TABLE ventral.objects ADD COLUMN threshold " + words.real +
         "; ALTER TABLE ventral.objects ADD COLUMN size_meters " + words.real +
         "; ALTER TABLE ventral.objects ADD COLUMN stamp " + words.integer +
         " NOT NULL DEFAULT 0; UPDATE ventral.objects SET stamp = " + std::to_string(NewStamp()) +
         "; CREATE TABLE ventral.object_data (" + object +
         "key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (object_id, key))" +
         words.table_options + "; CREATE TABLE ventral.counter_examples (id " + words.new_id +
         ", " + object + "pixels_jpeg " + words.bytes + " NOT NULL, mask_png " + words.bytes +
         " NOT NULL, UNIQUE (object_id, id))" + words.table_options;
}

}  // namespace

int64_t NewStamp() {
  std::random_device random;
  return std::uniform_int_distribution<int64_t>(1)(random);
}

void CheckGalleryFormat(int64_t format, const std::string& name) {
  if (format < 1) throw Error(Error::Code::kDataLoss, name + " is damaged: it states no format");
  if (format <= kGalleryFormat) return;
  throw Error(Error::Code::kFailedPrecondition,
              name + " is from a newer Ventral: it has format " + std::to_string(format) +
                  ", and this program reads format " + std::to_string(kGalleryFormat));
}

void MigrateTables(sql::Database& database, const SqlDialect& dialect, int64_t format) {
  const std::array<std::string, kGalleryFormat - 1> steps{kToFormat2, kToFormat3,
                                                          ToFormat4(dialect)};
  for (; format < kGalleryFormat; ++format) database.RunScript(steps.at(format - 1));
}

}  // namespace ventral
