ventral_python_test(python)
