# OpenCV's imgcodecs is left out on purpose: Debian's build loads GDAL and a hundred other libraries.
ventral_library(media ventral_base OpenCV::core OpenCV::imgproc
  PkgConfig::FFmpeg PkgConfig::Stills PkgConfig::Zimg OpenSSL::SSL ${CMAKE_DL_LIBS})
