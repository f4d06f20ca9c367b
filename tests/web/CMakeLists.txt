ventral_python_test(web)
