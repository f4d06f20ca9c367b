# What the client library needs. It is installed too, for find_package(ventral).
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(gRPC REQUIRED IMPORTED_TARGET grpc++)
