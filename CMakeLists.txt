# For colcon: generates modnav's messages, and has Go build the program against this ROS 2.
cmake_minimum_required(VERSION 3.16)
project(modnav)

find_package(ament_cmake REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(nav_msgs REQUIRED)
find_package(rcl REQUIRED)
find_package(rcl_action REQUIRED)
find_package(rmw_implementation REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/msgs" msgs/msg/*.msg)
list(TRANSFORM messages PREPEND "${PROJECT_SOURCE_DIR}/msgs:")
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES builtin_interfaces nav_msgs std_msgs)

# Go from 1.21 on fetches the toolchain that go.mod names. Ubuntu 22.04's default is older, but it has newer ones.
file(GLOB go_folders /usr/lib/go-1.2[1-9]/bin /usr/lib/go-1.[3-9][0-9]/bin)
list(REVERSE go_folders)
find_program(GO go HINTS /usr/local/go/bin ${go_folders} PATHS /snap/bin)
execute_process(COMMAND "${GO}" env GOVERSION WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" OUTPUT_VARIABLE go_version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" go_version "${go_version}")
if(NOT go_version VERSION_GREATER_EQUAL 1.21)
  unset(GO CACHE)
  message(FATAL_ERROR "modnav needs Go 1.21 or later: sudo apt install golang-1.22-go, or see https://go.dev/doc/install")
endif()

# rclgo knows only where Humble keeps its files. Each of these packages may have a prefix of its own.
set(c_flags -O2 -Wno-deprecated-declarations)
if(rcl_VERSION VERSION_GREATER_EQUAL 10)
  list(APPEND c_flags "-I${PROJECT_SOURCE_DIR}/pkg/ros/bus/ros2/compat")
endif()
# rclgo also links the library that chooses a middleware, which a ROS 2 built with only one does not have.
set(link_flags)
if(NOT EXISTS "${rmw_implementation_DIR}/../../../lib/librmw_implementation.so")
  get_default_rmw_implementation(middleware)
  file(WRITE "${PROJECT_BINARY_DIR}/middleware/librmw_implementation.so" "INPUT(-l${middleware})\n")
  list(APPEND link_flags "-L${PROJECT_BINARY_DIR}/middleware")
endif()
foreach(package
    action_msgs builtin_interfaces rcl rcl_action rcl_yaml_param_parser rcutils rmw rmw_implementation
    ${middleware}
    rosidl_dynamic_typesupport rosidl_runtime_c rosidl_typesupport_c rosidl_typesupport_interface service_msgs
    type_description_interfaces unique_identifier_msgs)
  if(${package}_DIR)
    get_filename_component(prefix "${${package}_DIR}/../../.." ABSOLUTE)
    list(APPEND c_flags "-I${prefix}/include/${package}")
    list(APPEND link_flags "-L${prefix}/lib")
  endif()
endforeach()
list(REMOVE_DUPLICATES link_flags)
list(JOIN c_flags "' '" c_flags)
list(JOIN link_flags "' '" link_flags)

# Source cgo.sh to run go build, vet or test with -tags ros2 by hand.
file(WRITE "${PROJECT_BINARY_DIR}/cgo.sh" "export CGO_ENABLED=1 CGO_CFLAGS=\"'${c_flags}'\" CGO_LDFLAGS=\"'${link_flags}'\"\n")
add_custom_target(program ALL
  COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=1 "CGO_CFLAGS='${c_flags}'" "CGO_LDFLAGS='${link_flags}'"
    "${GO}" build -tags ros2 -buildvcs=false -ldflags "-X modnav/internal/version.release=${modnav_VERSION}"
    -o "${PROJECT_BINARY_DIR}/bin/modnav" ./cmd/modnav
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)

install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/modnav" DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/modnav" DESTINATION bin)
install(DIRECTORY launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY hardware/robots DESTINATION share/${PROJECT_NAME} FILES_MATCHING PATTERN *.yaml)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
