ventral_library(model ventral_base ventral_cortex)
target_link_libraries(ventral_model PRIVATE OpenSSL::Crypto)
set(shipped_model ${PROJECT_SOURCE_DIR}/models/realtime.vmodel)
set_source_files_properties(shipped_weights.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS VENTRAL_SHIPPED_MODEL="${shipped_model}" OBJECT_DEPENDS ${shipped_model})
