"""Bags of a made-up robot, written by the rosbags library."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

START = 1_700_000_000
RATE = 5
RADIUS, TURN_RATE = 1.0, 0.2  # of the circle that the robot drives, in the middle of a round room
ROOM = 3.0
NOISE = 0.005  # of the ranges, and so the most by which the mapper may move a pose; the poses are 0.04 m apart


def pose_at(seconds: float) -> tuple[float, float, float]:
    yaw = TURN_RATE * seconds
    return RADIUS * math.sin(yaw), RADIUS * (1 - math.cos(yaw)), math.remainder(yaw, math.tau)


def messages(store: Any, seconds: int, lidar: str) -> Iterator[tuple[str, int, Any]]:
    def make(name: str, **fields: Any) -> Any:
        kind = store.types[name.replace("/", "/msg/")]
        return kind(**{key: value for key, value in fields.items() if key in kind.__dataclass_fields__})

    def header(time: int, frame: str) -> Any:
        stamp = make("builtin_interfaces/Time", sec=time // 10**9, nanosec=time % 10**9)
        return make("std_msgs/Header", seq=0, stamp=stamp, frame_id=frame)

    def vector(x: float = 0, z: float = 0) -> Any:
        return make("geometry_msgs/Vector3", x=x, y=0, z=z)

    def turn(yaw: float) -> Any:
        return make("geometry_msgs/Quaternion", x=0, y=0, z=math.sin(yaw / 2), w=math.cos(yaw / 2))

    def mount(frame: str) -> Any:
        fixed = make("geometry_msgs/Transform", translation=vector(), rotation=turn(0))
        return make("geometry_msgs/TransformStamped", header=header(0, "base_link"), child_frame_id=frame, transform=fixed)

    yield "/tf_static", START * 10**9, make("tf2_msgs/TFMessage", transforms=[mount(lidar), mount("sonar")])
    yield "/mood", START * 10**9, make("lab_msgs/Mood", level=3)

    # The room's centre is always to the robot's left, so scans differ only by their noise.
    random = np.random.default_rng(1)
    bearings = np.linspace(-math.pi, math.pi, 120, endpoint=False)
    ranges = (RADIUS * np.sin(bearings) + np.sqrt(ROOM**2 - (RADIUS * np.cos(bearings)) ** 2)).astype(np.float32)
    scan = {"angle_min": -math.pi, "angle_max": bearings[-1], "angle_increment": math.tau / len(bearings)}
    scan |= {"time_increment": 0, "scan_time": 1 / RATE, "range_min": 0.1, "range_max": 8, "intensities": ranges[:0]}
    echo = {"radiation_type": 0, "field_of_view": 0.4, "min_range": 0.1, "max_range": 2, "range": math.inf, "variance": 0}
    velocity = make("geometry_msgs/Twist", linear=vector(x=RADIUS * TURN_RATE), angular=vector(z=TURN_RATE))
    twist = make("geometry_msgs/TwistWithCovariance", twist=velocity, covariance=np.zeros(36))
    for step in range(seconds * RATE + 1):
        time = START * 10**9 + step * 10**9 // RATE
        x, y, yaw = pose_at(step / RATE)
        place = make("geometry_msgs/Pose", position=make("geometry_msgs/Point", x=x, y=y, z=0), orientation=turn(yaw))
        pose = make("geometry_msgs/PoseWithCovariance", pose=place, covariance=np.zeros(36))
        odometry = make("nav_msgs/Odometry", header=header(time, "odom"), child_frame_id="base_link", pose=pose, twist=twist)
        yield "/wheels/odometry", time, odometry
        noisy = ranges + NOISE * random.standard_normal(len(ranges), np.float32)
        yield "/front/laser", time, make("sensor_msgs/LaserScan", header=header(time, lidar), ranges=noisy, **scan)
        yield "/sonar", time, make("sensor_msgs/Range", header=header(time, "sonar"), **echo)


def write(path: Path, form: str, seconds: int = 4, lidar: str = "laser") -> dict[str, int]:
    """Write a bag of a form such as humble-sqlite3-file or noetic-bag-lz4, and return its topics' counts."""
    distro, storage, compression = form.upper().split("-")
    store = get_typestore(Stores[f"ROS{1 if distro == 'NOETIC' else 2}_{distro}"])
    store.register(get_types_from_msg("int32 level", "lab_msgs/msg/Mood"))
    writer: Any
    if distro == "NOETIC":
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))
        writer, serialize = rosbag1.Writer(path), store.serialize_ros1
        writer.chunk_threshold = 1 << 13
        if compression != "NONE":
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        plugin = rosbag2.StoragePlugin[storage]
        writer = rosbag2.Writer(path, version=8 if distro == "HUMBLE" else 9, storage_plugin=plugin)
        serialize = store.serialize_cdr
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    connections: dict[str, Any] = {}
    counts: dict[str, int] = {}
    with writer:
        for topic, time, message in messages(store, seconds, lidar):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
            writer.write(connections[topic], time, serialize(message, message.__msgtype__))
            counts[topic] = counts.get(topic, 0) + 1
    return counts
