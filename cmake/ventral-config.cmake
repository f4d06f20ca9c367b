# find_package(ventral [COMPONENTS client core]) gives ventral::client, ventral::core, and the path
# of the shipped weights in ventral_MODEL. Naming one component spares the other's dependencies.
enable_language(C) # For the search for threads.
get_filename_component(ventral_MODEL
  ${CMAKE_CURRENT_LIST_DIR}/../../../share/ventral/realtime.vmodel ABSOLUTE)
include(${CMAKE_CURRENT_LIST_DIR}/options.cmake)
foreach(ventral_part client core)
  if(NOT ventral_FIND_COMPONENTS OR ventral_part IN_LIST ventral_FIND_COMPONENTS)
    include(${CMAKE_CURRENT_LIST_DIR}/${ventral_part}_dependencies.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/${ventral_part}.cmake)
  endif()
endforeach()
