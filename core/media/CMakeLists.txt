# OpenCV's imgcodecs is left out on purpose: Debian's build loads GDAL and a hundred other libraries.
ventral_library(media OpenCV::core OpenCV::imgproc PkgConfig::FFmpeg JPEG::JPEG ${CMAKE_DL_LIBS}
  PkgConfig::Zimg OpenSSL::SSL)
