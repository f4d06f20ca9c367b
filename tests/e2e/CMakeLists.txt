ventral_test(e2e ventral_test_support ventral_terminal PkgConfig::Httplib fmt::fmt)
add_dependencies(e2e_test ventral ventral-server)
ventral_add_protos(e2e_test ${PROJECT_SOURCE_DIR}/proto
  grpc/health/v1/health.proto grpc/reflection/v1alpha/reflection.proto)
set_tests_properties(e2e PROPERTIES COST 2) # The longest start first.
