ventral_library(web ventral_client ventral_media PkgConfig::Httplib OpenSSL::Crypto)
target_compile_options(ventral_web PRIVATE -O1)

add_custom_target(web_page
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/page
          ${PROJECT_BINARY_DIR}/share/ventral/web)
add_dependencies(ventral_web web_page)
