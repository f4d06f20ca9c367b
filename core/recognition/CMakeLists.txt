ventral_library(recognition ventral_cortex ventral_gallery TBB::tbb)
# It includes itself once for each instruction set.
set_source_files_properties(warp.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
