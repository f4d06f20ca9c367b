ventral_test(e2e ventral_test_support ventral_client)
add_dependencies(e2e_test ventral ventral-server)
