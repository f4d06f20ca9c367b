# What the core needs. It is installed too, for find_package(ventral).
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED)
pkg_check_modules(Postgres REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(Unicode REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(Stills REQUIRED IMPORTED_TARGET
  lcms2 libexif libheif libjpeg libpng libtiff-4 libwebp libwebpdemux)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
# Highway leaves out its VNNI target unless asked. On Arm it is held to NEON: the kernels keep
# vectors in arrays, which SVE's cannot be.
set_property(TARGET PkgConfig::Highway APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  $<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>,HWY_WANT_AVX3_DL,HWY_COMPILE_ONLY_STATIC>)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
pkg_check_modules(Zimg REQUIRED IMPORTED_TARGET zimg)

# Debian keeps OpenCV's CMake files in a package that pulls in every module, so find the few in use.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc video calib3d)
  if(NOT TARGET OpenCV::${module})
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    add_library(OpenCV::${module} UNKNOWN IMPORTED)
    set_target_properties(OpenCV::${module} PROPERTIES
      IMPORTED_LOCATION ${OPENCV_${module}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
  endif()
endforeach()
