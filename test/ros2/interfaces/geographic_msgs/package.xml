<?xml version="1.0"?>
<package format="3">
  <name>geographic_msgs</name>
  <version>0.0.0</version>
  <description>For tests only: the part of Jazzy's geographic_msgs that modnav uses, which the ROS 2 wheels lack.</description>
  <maintainer email="maintainers@modnav.invalid">The modnav authors</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
