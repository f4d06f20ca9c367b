<package format="3">
  <name>@PACKAGE@</name>
  <version>0.0.0</version>
  <description>Types for the tests.</description>
  <maintainer email="maintainers@ventral.invalid">The Ventral project</maintainer>
  <license>See the repository</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
