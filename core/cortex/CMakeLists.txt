ventral_library(cortex OpenCV::core OpenCV::imgproc PkgConfig::Highway)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_library(DNNL_LIBRARY dnnl REQUIRED)
  target_link_libraries(ventral_cortex PRIVATE ${DNNL_LIBRARY} OpenMP::OpenMP_CXX)
else()
  target_link_libraries(ventral_cortex PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
endif()
# They include themselves once for each instruction set.
set_source_files_properties(kernels/dense.cc kernels/neurons.cc kernels/v1_filters.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
