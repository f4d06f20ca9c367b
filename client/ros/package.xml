<?xml version="1.0"?>
<package format="3">
  <name>ventral_ros</name>
  <version>0.1.0</version>
  <description>Publishes what a Ventral server finds in an image topic.</description>
  <maintainer email="maintainers@ventral.invalid">The Ventral project</maintainer>
  <license>See the repository</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>vision_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
