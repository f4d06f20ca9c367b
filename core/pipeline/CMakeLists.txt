ventral_library(pipeline ventral_recognition ventral_media TBB::tbb)
