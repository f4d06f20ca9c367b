ventral_library(test_support ventral_learning ventral_media ventral_recognition)
target_compile_options(ventral_test_support PRIVATE -O1)
target_compile_definitions(ventral_test_support PRIVATE
  VENTRAL_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  VENTRAL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  VENTRAL_MODEL="${PROJECT_SOURCE_DIR}/models/realtime.vmodel")
