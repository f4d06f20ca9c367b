set(output ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ventral/v1/*.proto)

set(generated)
foreach(proto ${protos})
  string(REPLACE ".proto" "" stem ${proto})
  list(APPEND generated ${output}/${stem}.pb.cc ${output}/${stem}.grpc.pb.cc)
endforeach()
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I. --cpp_out=${output} --grpc_out=${output}
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(proto_sources DEPENDS ${generated})

ventral_library(proto protobuf::libprotobuf PkgConfig::gRPC)
add_dependencies(ventral_proto proto_sources)
target_sources(ventral_proto PRIVATE ${generated})
target_include_directories(ventral_proto SYSTEM PUBLIC ${output})
target_compile_options(ventral_proto PRIVATE -O1)
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
