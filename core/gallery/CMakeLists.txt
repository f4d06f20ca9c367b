ventral_library(gallery OpenCV::core OpenCV::imgproc PNG::PNG PkgConfig::TurboJPEG SQLite::SQLite3
  PkgConfig::Postgres)
