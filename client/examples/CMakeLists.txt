cmake_minimum_required(VERSION 3.25)
project(ventral_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL) # Ventral's own build includes this folder too, to lint it.
  find_package(ventral REQUIRED)
endif()

add_executable(robot_loop robot_loop.cc)
target_link_libraries(robot_loop PRIVATE ventral::client ventral::core)

add_executable(in_process in_process.cc)
target_link_libraries(in_process PRIVATE ventral::core)
target_compile_definitions(in_process PRIVATE MODEL="${ventral_MODEL}")
