"""A stand-in for ros_gz_bridge's parameter_bridge, for tests on machines that cannot install it.

It takes the same arguments and the same configuration file, and refuses an entry that the real bridge would skip or
read otherwise. It carries only the types that modnav's worlds use.
"""

import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import rclpy
import yaml
from geometry_msgs.msg import TransformStamped
from gz.msgs11.image_pb2 import R_FLOAT32
from gz.transport14 import Node as GazeboNode
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

NEEDED = {"ros_topic_name", "gz_topic_name", "ros_type_name", "gz_type_name", "direction"}
OPTIONAL = {"publisher_queue", "subscriber_queue"}
DEFAULT_QUEUE = 10


def copy(source: Any, target: Any, fields: str) -> None:
    for field in fields:
        setattr(target, field, getattr(source, field))


def frame(header: Any, key: str) -> str:
    return next((str(pair.value[0]).replace("::", "/") for pair in header.data if pair.key == key and pair.value), "")


def time(gz: Any, ros: Any) -> None:
    ros.sec, ros.nanosec = gz.sec, gz.nsec


def header(gz: Any, ros: Any) -> None:
    time(gz.header.stamp, ros.header.stamp)
    ros.header.frame_id = frame(gz.header, "frame_id")


def twist(source: Any, target: Any) -> None:
    copy(source.linear, target.linear, "xyz")
    copy(source.angular, target.angular, "xyz")


def odometry(gz: Any, ros: Any) -> None:
    header(gz, ros)
    ros.child_frame_id = frame(gz.header, "child_frame_id")
    copy(gz.pose.position, ros.pose.pose.position, "xyz")
    copy(gz.pose.orientation, ros.pose.pose.orientation, "xyzw")
    twist(gz.twist, ros.twist.twist)


def transforms(gz: Any, ros: Any) -> None:
    for pose in gz.pose:
        stamped = TransformStamped(child_frame_id=frame(pose.header, "child_frame_id"))
        header(pose, stamped)
        copy(pose.position, stamped.transform.translation, "xyz")
        copy(pose.orientation, stamped.transform.rotation, "xyzw")
        ros.transforms.append(stamped)


def scan(gz: Any, ros: Any) -> None:
    """Gazebo's scans have no scan_time, so the bridge leaves that zero."""
    time(gz.header.stamp, ros.header.stamp)
    ros.header.frame_id = gz.frame.replace("::", "/")
    ros.angle_min, ros.angle_max, ros.angle_increment = gz.angle_min, gz.angle_max, gz.angle_step
    ros.range_min, ros.range_max = gz.range_min, gz.range_max
    ros.ranges.extend(gz.ranges)
    ros.intensities.extend(gz.intensities)


def image(gz: Any, ros: Any) -> None:
    if gz.pixel_format_type != R_FLOAT32:
        raise ValueError(f"the relay carries only depth images, and this one has the format {gz.pixel_format_type}")
    header(gz, ros)
    ros.width, ros.height, ros.encoding, ros.step = gz.width, gz.height, "32FC1", 4 * gz.width
    ros.data.frombytes(gz.data)


def camera_info(gz: Any, ros: Any) -> None:
    header(gz, ros)
    ros.width, ros.height, ros.k, ros.p = gz.width, gz.height, list(gz.intrinsics.k), list(gz.projection.p)


# Each pair of types is in ros_gz_bridge's mappings.py.
CONVERSIONS: dict[tuple[str, str, str], Callable[[Any, Any], None]] = {
    ("GZ_TO_ROS", "rosgraph_msgs/msg/Clock", "gz.msgs.Clock"): lambda gz, ros: time(gz.sim, ros.clock),
    ("GZ_TO_ROS", "nav_msgs/msg/Odometry", "gz.msgs.Odometry"): odometry,
    ("GZ_TO_ROS", "tf2_msgs/msg/TFMessage", "gz.msgs.Pose_V"): transforms,
    ("GZ_TO_ROS", "sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan"): scan,
    ("GZ_TO_ROS", "sensor_msgs/msg/Image", "gz.msgs.Image"): image,
    ("GZ_TO_ROS", "sensor_msgs/msg/CameraInfo", "gz.msgs.CameraInfo"): camera_info,
    ("GZ_TO_ROS", "std_msgs/msg/Empty", "gz.msgs.Empty"): lambda gz, ros: None,
    ("ROS_TO_GZ", "geometry_msgs/msg/Twist", "gz.msgs.Twist"): twist,
}


def carry(entry: dict[str, Any], ros_node: Node, gz_node: GazeboNode) -> None:
    if not NEEDED <= entry.keys() <= NEEDED | OPTIONAL:
        raise ValueError(f"{entry} must have {sorted(NEEDED)}, and may have {sorted(OPTIONAL)}")
    convert = CONVERSIONS[entry["direction"], entry["ros_type_name"], entry["gz_type_name"]]
    package, _, ros_name = entry["ros_type_name"].split("/")
    gz_name = entry["gz_type_name"].removeprefix("gz.msgs.")
    ros_type = getattr(import_module(f"{package}.msg"), ros_name)
    module = "camera_info" if gz_name == "CameraInfo" else gz_name.lower()
    gz_type = getattr(import_module(f"gz.msgs11.{module}_pb2"), gz_name)

    def forward(target_type: Any, publisher: Any) -> Callable[[Any], None]:
        def on_message(message: Any) -> None:
            convert(message, converted := target_type())
            publisher.publish(converted)

        return on_message

    if entry["direction"] == "GZ_TO_ROS":
        publisher = ros_node.create_publisher(ros_type, entry["ros_topic_name"], entry.get("publisher_queue", DEFAULT_QUEUE))
        gz_node.subscribe(gz_type, entry["gz_topic_name"], forward(ros_type, publisher))
    else:
        handle = forward(gz_type, gz_node.advertise(entry["gz_topic_name"], gz_type))
        ros_node.create_subscription(ros_type, entry["ros_topic_name"], handle, entry.get("subscriber_queue", DEFAULT_QUEUE))


def main() -> None:
    for number in signal.SIGINT, signal.SIGTERM:  # Gazebo's Python bindings crash in an orderly exit
        signal.signal(number, lambda *_: os._exit(0))
    rclpy.init(args=sys.argv, signal_handler_options=SignalHandlerOptions.NO)
    ros_node, gz_node = Node("ros_gz_bridge", start_parameter_services=False), GazeboNode()
    for entry in yaml.safe_load(Path(ros_node.declare_parameter("config_file", "").value).read_text()):
        carry(entry, ros_node, gz_node)
    ros_node.get_logger().info("this is modnav's test relay, standing in for ros_gz_bridge")
    executor = SingleThreadedExecutor()
    executor.add_node(ros_node)
    while True:
        executor.spin_once(timeout_sec=0.2)  # a signal is handled only between waits


if __name__ == "__main__":
    main()
