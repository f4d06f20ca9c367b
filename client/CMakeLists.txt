ventral_library(client ventral_proto)
add_subdirectory(web)
add_subdirectory(cli)
