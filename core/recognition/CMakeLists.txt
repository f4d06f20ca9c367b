ventral_library(recognition ventral_cortex ventral_gallery TBB::tbb)
