# In a network of its own, so that ROS's discovery reaches no other machine.
add_test(NAME ros
  COMMAND unshare --map-root-user --net sh -c [[ip link set lo up && exec "$@"]] sh
          ${PROJECT_SOURCE_DIR}/build/tools/ros/bin/python -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(ros PROPERTIES ENVIRONMENT
  "VENTRAL_BUILD=${PROJECT_BINARY_DIR};ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST;ROS_DOMAIN_ID=87")
set_property(TEST ros APPEND PROPERTY ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/build/tools/ros/clients:${PROJECT_SOURCE_DIR}/client/ros")
