ventral_library(recognition ventral_model ventral_gallery ventral_geometry ventral_numeric
  OpenCV::calib3d)
# It includes itself once for each instruction set.
set_source_files_properties(index/cell_search.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
