// Package ros2 is the ROS 2 transport for package live.
//
// The part that calls rclgo needs the build tag ros2, a C compiler and the flags that CMakeLists.txt finds. It only
// moves bytes, so it needs no generated bindings: each type's support library is loaded by name when it is first
// used. ROS 2's conventions for parameters are plain Go, and are always built.
package ros2
