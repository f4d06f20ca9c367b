cmake_minimum_required(VERSION 3.25)
project(ventral VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CTest)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Programs look for the shipped model in ../share/ventral, here as in an installation.
add_custom_target(shipped_model
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_SOURCE_DIR}/models/realtime.vmodel
          ${PROJECT_BINARY_DIR}/share/ventral/realtime.vmodel)

# ./run fetches these weights, and the tests find them by the second link.
set(dinov2 ${PROJECT_SOURCE_DIR}/build/tools/dinov2-small)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ventral ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ${dinov2} ${PROJECT_BINARY_DIR}/share/ventral/dinov2-small SYMBOLIC)
file(CREATE_LINK ../share ${PROJECT_BINARY_DIR}/tests/share SYMBOLIC)

foreach(folder core/base core/media core/cortex core/model core/gallery core/recognition
               core/enrollment core/learning core/pipeline proto client trainer server)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)
include(cmake/debian/package.cmake)
add_subdirectory(client/examples EXCLUDE_FROM_ALL)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
