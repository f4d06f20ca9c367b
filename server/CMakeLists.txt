ventral_program(ventral-server server
  ventral_pipeline ventral_proto spdlog::spdlog ${GRPC_REFLECTION_LIBRARY})
add_dependencies(ventral-server ventral-trainer shipped_model)
