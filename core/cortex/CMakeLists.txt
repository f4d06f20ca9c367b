ventral_library(cortex OpenCV::core OpenCV::imgproc PkgConfig::Highway)
target_link_libraries(ventral_cortex PRIVATE ${DNNL_LIBRARY} OpenMP::OpenMP_CXX OpenSSL::Crypto)
# Highway leaves out its VNNI target unless asked.
target_compile_definitions(ventral_cortex PUBLIC HWY_WANT_AVX3_DL)
# These include themselves once for each instruction set.
set_source_files_properties(cell_search.cc neurons.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
