# The types of one package that has no wheel, with its fields: -DPACKAGE=vision_msgs or tf2_msgs.
cmake_minimum_required(VERSION 3.25)
project(${PACKAGE})
configure_file(package.xml package.xml)
find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

# The wheels name folders of the machine that built them.
get_directory_property(targets IMPORTED_TARGETS)
list(FILTER targets INCLUDE REGEX generator_py$)
set_target_properties(${targets} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

ament_package_xml(DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB messages RELATIVE ${PROJECT_SOURCE_DIR}/${PACKAGE} ${PACKAGE}/*.msg)
file(COPY ${PACKAGE}/ DESTINATION ${PROJECT_BINARY_DIR}/msg)
list(TRANSFORM messages PREPEND ${PROJECT_BINARY_DIR}:msg/)
rosidl_generate_interfaces(${PACKAGE} ${messages} DEPENDENCIES geometry_msgs std_msgs)
