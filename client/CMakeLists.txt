ventral_library(client ventral_proto ZLIB::ZLIB)
add_subdirectory(terminal)
add_subdirectory(web)
add_subdirectory(cli)
