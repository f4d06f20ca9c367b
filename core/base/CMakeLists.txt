# What needs no other library, so that the clients can use it too.
ventral_library(base)
add_subdirectory(geometry)
add_subdirectory(numeric)
