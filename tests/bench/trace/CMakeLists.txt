add_executable(ventral-bench-trace main.cc)
target_link_libraries(ventral-bench-trace PRIVATE ventral_test_support fmt::fmt)
target_compile_options(ventral-bench-trace PRIVATE -O1)
