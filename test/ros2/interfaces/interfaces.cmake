# Generates every definition of the package that includes this file.
include(${CMAKE_CURRENT_LIST_DIR}/unity.cmake)
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(action_msgs REQUIRED)
file(GLOB definitions RELATIVE "${PROJECT_SOURCE_DIR}" msg/* srv/* action/*)
rosidl_generate_interfaces(${PROJECT_NAME} ${definitions} DEPENDENCIES geometry_msgs std_msgs action_msgs)
ament_package()
