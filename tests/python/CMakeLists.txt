ventral_python_test(python)

# The calls of each kind again, on the oldest gRPC and Protobuf that the package allows.
ventral_python_test(python_oldest -k "test_robot or every_form or balanced")
set_property(TEST python_oldest APPEND PROPERTY
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/build/tools/oldest")
