ventral_library(gallery ventral_media SQLite::SQLite3 PkgConfig::Postgres PkgConfig::Unicode)
