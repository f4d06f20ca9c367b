add_library(ventral_options INTERFACE)
target_include_directories(ventral_options INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/ventral>)
target_compile_features(ventral_options INTERFACE cxx_std_20)
target_compile_options(ventral_options INTERFACE "$<BUILD_INTERFACE:-Wall;-Wextra;-fno-math-errno>")

# ventral_sources(VARIABLE) lists the sources in the current folder and below it, but for those in
# a folder with a CMakeLists.txt of its own.
function(ventral_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  file(GLOB_RECURSE lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
  list(REMOVE_ITEM lists CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    file(GLOB_RECURSE theirs ${folder}/*.cc)
    list(REMOVE_ITEM sources ${theirs})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# ventral_library(NAME USES...) builds those as ventral_NAME.
function(ventral_library name)
  ventral_sources(sources)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(ventral_${name} STATIC ${sources})
  target_link_libraries(ventral_${name} PUBLIC ventral_options ${ARGN})
endfunction()

# ventral_embed(SOURCE MACRO FILE) gives SOURCE the path of FILE as MACRO, for VENTRAL_EMBED_FILE.
function(ventral_embed source macro file)
  set(path ${PROJECT_SOURCE_DIR}/${file})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS ${macro}="${path}" OBJECT_DEPENDS ${path})
endfunction()

# ventral_program(PROGRAM NAME USES...) builds the current folder's main.cc as PROGRAM, and the rest
# as ventral_NAME for tests to link. No hot loop lives in a program, so -O1 only saves build time.
function(ventral_program program name)
  ventral_library(${name} ${ARGN})
  target_compile_options(ventral_${name} PUBLIC -O1)
  target_compile_definitions(ventral_${name} PUBLIC VENTRAL_VERSION="${PROJECT_VERSION}")
  add_executable(${program} main.cc)
  target_link_libraries(${program} PRIVATE ventral_${name})
endfunction()

# ventral_add_protos(TARGET ROOT PROTO...) compiles these .proto files, named from ROOT, into TARGET.
add_custom_target(proto_sources)
function(ventral_add_protos target root)
  set(output ${CMAKE_CURRENT_BINARY_DIR})
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE protos)
  set(generated)
  foreach(proto ${ARGN})
    string(REPLACE ".proto" "" stem ${proto})
    list(APPEND generated ${output}/${stem}.pb.cc ${output}/${stem}.grpc.pb.cc)
  endforeach()
  add_custom_command(
    OUTPUT ${generated}
    COMMAND protobuf::protoc -I${root} --cpp_out=${output} --grpc_out=${output}
            --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${protos}
    DEPENDS ${protos}
    COMMENT "Generating the Protobuf code of ${target}")
  add_custom_target(${target}_protos DEPENDS ${generated})
  add_dependencies(${target} ${target}_protos)
  add_dependencies(proto_sources ${target}_protos)
  target_sources(${target} PRIVATE ${generated})
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${output}>)
  set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# ventral_test_program(PROGRAM USES...) builds the current folder's sources into tests/bin.
function(ventral_test_program program)
  ventral_sources(sources)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE ${ARGN})
  target_compile_options(${program} PRIVATE -O1)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# ventral_test(NAME USES...) builds them as the test program NAME_test.
function(ventral_test name)
  ventral_test_program(${name}_test ${ARGN} ventral_test_deadline GTest::gmock_main rapidcheck)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# ventral_python_test(NAME FLAG...) runs pytest on the current folder, with the tools of ./run.
function(ventral_python_test name)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/build/tools/venv/bin/python -B -m pytest -q
                                ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "VENTRAL_BUILD=${PROJECT_BINARY_DIR}")
endfunction()
