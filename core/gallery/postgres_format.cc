#include "core/gallery/postgres_format.h"

#include "core/gallery/postgres.h"

namespace ventral {
namespace {

constexpr int64_t kSchemaFormat = 1;

// The idle limit frees the lock of a replica that froze while it held it.
constexpr const char* kSession = R"sql(
SET search_path = ventral; SET synchronous_commit = on;
SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '30s';
)sql";

// Writers take turns, as in SQLite. The number is "Vntr".
constexpr const char* kWriteLock = "SELECT pg_advisory_xact_lock(1450079346)";

constexpr const char* kTables = R"sql(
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

// Replicas that start together all try this, so it looks under the lock.
void CreateTables(sql::Postgres& database) {
  const sql::Transaction transaction(database, sql::Database::Intent::kWrite);
  if (database.Run("SELECT 1 FROM pg_tables WHERE schemaname = 'ventral'")) return;
  if (!database.Run("SELECT 1 FROM pg_namespace WHERE nspname = 'ventral'"))
    database.RunScript("CREATE SCHEMA ventral");
  database.RunScript(kTables);
  database.Commit();
}

}  // namespace

std::unique_ptr<sql::Database> OpenGallerySchema(const std::string& url, GalleryAccess access) {
  const bool writable = access == GalleryAccess::kReadWrite;
  auto database = std::make_unique<sql::Postgres>(
      url, std::string(kSession) + (writable ? "" : "SET default_transaction_read_only = on"),
      kWriteLock);
  if (writable) CreateTables(*database);
  if (!database->Run("SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass('gallery') AND "
                     "attname = 'format'")) {
    throw Error(Error::Code::kFailedPrecondition,
                "the database's schema \"ventral\" is not a Ventral gallery");
  }
  if (const int64_t format = database->Run("SELECT format FROM gallery").value_or(0);
      format > kSchemaFormat) {
    throw Error(Error::Code::kFailedPrecondition,
                "the database is from a newer Ventral: it has format " + std::to_string(format) +
                    ", and this program reads format " + std::to_string(kSchemaFormat));
  }
  return database;
}

}  // namespace ventral
