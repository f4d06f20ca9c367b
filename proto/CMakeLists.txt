ventral_library(proto ventral_base protobuf::libprotobuf PkgConfig::gRPC)
target_compile_options(ventral_proto PRIVATE -O1)

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ventral/v1/*.proto)
ventral_add_protos(ventral_proto ${CMAKE_CURRENT_SOURCE_DIR} ${protos})
