# Only the package has a service and a config file: a plain install leaves /etc alone.
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ventral.service DESTINATION /lib/systemd/system
  COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/server.toml DESTINATION /etc/ventral
  COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL programs service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ventral project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time recognition of objects that it was shown once")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A gRPC server that finds enrolled objects in camera frames on two CPU cores,\nwith its trainer, its command-line client and a web page.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, init-system-helpers")
# To check cameras, for V4L2, and to open a browser.
string(REGEX MATCH "^[0-9]+" ffmpeg_abi ${FFmpeg_libavformat_VERSION})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, libavdevice${ffmpeg_abi}, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(file conffiles postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/${file})
endforeach()
include(CPack)
