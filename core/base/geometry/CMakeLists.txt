ventral_library(geometry ventral_base OpenCV::core OpenCV::imgproc PkgConfig::Highway)
# It includes itself once for each instruction set.
set_source_files_properties(warp.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
