ventral_library(client ventral_proto)
add_subdirectory(cli)
