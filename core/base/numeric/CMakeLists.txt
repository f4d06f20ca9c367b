ventral_library(numeric TBB::tbb)
