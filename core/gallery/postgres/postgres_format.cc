#include "core/gallery/postgres/postgres_format.h"

#include "core/gallery/postgres/postgres.h"

namespace ventral {
namespace {

// Writers take turns, as in SQLite, by a lock whose number is "Vntr". The idle limit frees that of
// a replica that froze while it held it.
constexpr const char* kBeginWrite = R"sql(
BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;
SET LOCAL synchronous_commit = on; SET LOCAL lock_timeout = '10s';
SET LOCAL idle_in_transaction_session_timeout = '30s';
SELECT pg_advisory_xact_lock(1450079346);
)sql";

// Format 1.
constexpr const char* kTables = R"sql(
SET LOCAL search_path = ventral;
CREATE TABLE gallery (version bigint NOT NULL, format bigint NOT NULL);
INSERT INTO gallery VALUES (0, 1);

CREATE TABLE objects (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  label text COLLATE "C" NOT NULL UNIQUE
);

CREATE TABLE views (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  object_id bigint NOT NULL REFERENCES objects ON DELETE CASCADE,
  turn_degrees float8,
  pixels_jpeg bytea NOT NULL,
  mask_png bytea NOT NULL
);
CREATE INDEX views_by_object ON views (object_id, id);

CREATE TABLE features (
  view_id bigint NOT NULL REFERENCES views ON DELETE CASCADE,
  model_hash text NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (view_id, model_hash)
);

CREATE TABLE receipts (
  key text NOT NULL PRIMARY KEY,
  label text NOT NULL,
  views_added bigint NOT NULL,
  views_total bigint NOT NULL,
  version bigint NOT NULL
);
)sql";

void CreateTables(sql::Postgres& database) {
  if (database.Run("SELECT 1 FROM pg_tables WHERE schemaname = 'ventral'")) return;
  if (!database.Run("SELECT 1 FROM pg_namespace WHERE nspname = 'ventral'"))
    database.RunScript("CREATE SCHEMA ventral");
  database.RunScript(kTables);
}

int64_t CheckedFormat(sql::Postgres& database) {
  if (!database.Run("SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass('ventral.gallery') "
                    "AND attname = 'format'")) {
    throw Error(Error::Code::kFailedPrecondition,
                "the database's schema \"ventral\" is not a Ventral gallery");
  }
  const int64_t format = database.Run("SELECT format FROM ventral.gallery").value_or(0);
  CheckGalleryFormat(format, "the database");
  return format;
}

// Replicas that start together all try this, so it looks under the lock.
void CreateOrMigrate(sql::Postgres& database) {
  const sql::Transaction transaction(database, sql::Database::Intent::kWrite);
  CreateTables(database);
  MigrateTables(database,
                {"bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "bigint", "float8", "bytea",
                 "ventral.", ""},
                CheckedFormat(database));
  database.Run("UPDATE ventral.gallery SET format = $1 WHERE format < $1", {kGalleryFormat});
  database.Commit();
}

}  // namespace

GalleryTables OpenGallerySchema(const std::string& url, GalleryAccess access) {
  const bool writable = access == GalleryAccess::kReadWrite;
  auto database = std::make_unique<sql::Postgres>(url, writable ? kBeginWrite : "BEGIN READ ONLY");
  if (writable) CreateOrMigrate(*database);
  const int64_t format = CheckedFormat(*database);
  const size_t name = std::hash<std::string>()(database->Address());
  return {std::move(database), format, "index-" + std::to_string(name)};
}

}  // namespace ventral
