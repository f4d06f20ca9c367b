# The component "programs" is what the Debian package holds, and "libraries" is for C++ projects.
include(CMakePackageConfigHelpers)

install(TARGETS ventral ventral-server ventral-trainer DESTINATION bin COMPONENT programs)
install(FILES models/realtime.vmodel DESTINATION share/ventral COMPONENT programs)
install(DIRECTORY ${dinov2} DESTINATION share/ventral COMPONENT programs)
install(DIRECTORY client/web/page/ DESTINATION share/ventral/web COMPONENT programs
  PATTERN *.d.ts EXCLUDE)
install(DIRECTORY proto/ventral DESTINATION share/ventral/proto COMPONENT programs)
install(DIRECTORY docs DESTINATION share/doc/ventral COMPONENT programs)
install(FILES models/README.md models/filters.png DESTINATION share/doc/ventral/models
  COMPONENT programs)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/ventral COMPONENT programs)

set(core_parts geometry numeric media cortex model gallery recognition enrollment pipeline)
list(TRANSFORM core_parts PREPEND ventral_ OUTPUT_VARIABLE core_targets)
add_library(ventral_core INTERFACE)
target_link_libraries(ventral_core INTERFACE ${core_targets})

# install_export(NAME TARGET...) installs ventral_X as ventral::X, listed in NAME.cmake.
function(install_export name)
  foreach(target ${ARGN})
    string(REPLACE ventral_ "" short_name ${target})
    add_library(ventral::${short_name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${short_name})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY) # So that it can go into a plugin, such as a ROS component.
      set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
      target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
  endforeach()
  install(TARGETS ${ARGN} EXPORT ${name} DESTINATION lib COMPONENT libraries)
  install(EXPORT ${name} NAMESPACE ventral:: DESTINATION lib/cmake/ventral COMPONENT libraries)
endfunction()

install_export(options ventral_options ventral_base)
install_export(client ventral_client ventral_proto)
install_export(core ventral_core ${core_targets})

# The headers that the docs and examples name, and those that they include.
foreach(header
    client/client client/credentials client/streams client/upload proto/cpp/transport
    core/base/error core/base/geometry/cut_out core/enrollment/enrollment
    core/gallery/gallery core/gallery/properties core/gallery/stored_view
    core/media/camera core/media/image core/media/video_reader
    core/recognition/analysis core/recognition/glance core/recognition/index
    core/recognition/index_loader core/recognition/model core/recognition/placement
    core/recognition/query)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header}.h DESTINATION include/ventral/${folder} COMPONENT libraries)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/ventral DESTINATION include/ventral COMPONENT libraries
  FILES_MATCHING PATTERN *.pb.h PATTERN *.grpc.pb.h EXCLUDE PATTERN trainer_job.* EXCLUDE)
write_basic_package_version_file(ventral-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ventral-config.cmake ${PROJECT_BINARY_DIR}/ventral-config-version.cmake
              cmake/client_dependencies.cmake cmake/core_dependencies.cmake
  DESTINATION lib/cmake/ventral COMPONENT libraries)
