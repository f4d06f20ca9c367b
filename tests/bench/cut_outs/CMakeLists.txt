find_package(nlohmann_json REQUIRED)

add_executable(ventral-bench-cut-outs main.cc)
target_link_libraries(ventral-bench-cut-outs PRIVATE ventral_enrollment nlohmann_json::nlohmann_json)
