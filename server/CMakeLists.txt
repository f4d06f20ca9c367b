ventral_program(ventral-server server
  ventral_pipeline ventral_proto spdlog::spdlog PkgConfig::Toml PkgConfig::Httplib
  PkgConfig::Prometheus PkgConfig::Mosquitto OpenSSL::SSL ${GRPC_REFLECTION_LIBRARY})
add_dependencies(ventral-server ventral-trainer shipped_model)

# gRPC serves health without its descriptors, which reflection needs for grpcurl to call it.
ventral_add_protos(ventral-server ${PROJECT_SOURCE_DIR}/proto grpc/health/v1/health.proto)
