add_executable(ventral-bench serving_bench.cc)
target_link_libraries(ventral-bench PRIVATE ventral_test_support ventral_client fmt::fmt)
add_dependencies(ventral-bench ventral-server)
set_target_properties(ventral-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
