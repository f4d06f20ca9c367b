ventral_python_test(web)
set_tests_properties(web PROPERTIES COST 1)
