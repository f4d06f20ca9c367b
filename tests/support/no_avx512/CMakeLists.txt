add_library(no_avx512 MODULE no_avx512.cc)
target_link_libraries(no_avx512 PRIVATE ventral_options PkgConfig::Highway)
