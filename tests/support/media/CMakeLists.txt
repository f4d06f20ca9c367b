add_executable(ventral-test-media main.cc)
target_link_libraries(ventral-test-media PRIVATE ventral_test_support)
target_compile_options(ventral-test-media PRIVATE -O1)
set_target_properties(ventral-test-media PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
