find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(ventral-bench ${sources})
target_link_libraries(ventral-bench PRIVATE
  ventral_test_support ventral_client benchmark::benchmark fmt::fmt)
target_compile_options(ventral-bench PRIVATE -O1)
add_dependencies(ventral-bench ventral-server ventral-trainer)
set_target_properties(ventral-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
