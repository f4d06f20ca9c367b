find_package(benchmark REQUIRED)

ventral_test_program(ventral-bench ventral_test_support ventral_terminal benchmark::benchmark fmt::fmt)
add_dependencies(ventral-bench ventral-server)
