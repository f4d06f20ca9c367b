ventral_library(cortex OpenCV::core OpenCV::imgproc PkgConfig::Highway)
target_link_libraries(ventral_cortex PRIVATE ${DNNL_LIBRARY} OpenMP::OpenMP_CXX)
# They include themselves once for each instruction set.
set_source_files_properties(kernels/dense.cc kernels/neurons.cc kernels/v1_filters.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
