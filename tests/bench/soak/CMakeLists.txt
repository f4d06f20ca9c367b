ventral_test_program(ventral-soak ventral_test_support ventral_terminal fmt::fmt)
add_dependencies(ventral-soak ventral-server)
