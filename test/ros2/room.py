"""A room and a robot with the habits of real ones, in rclpy. It shares no code and no model with modnav's simulator.

It keeps the clock, so that a busy machine slows the world down and does not carry the robot on unwatched.
"""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped, Twist
from nav_msgs.msg import Odometry
from peer import LATCHED, Peer
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

STEP = 0.02
RADIUS, HEIGHT = 0.22, 0.9
ACCELERATION = np.array([1.0, 3.0])  # along and about
DELAY, LAG, TIMEOUT = 0.06, 0.1, 0.5

# What its owner would write.
ROBOT = {
    "radius": RADIUS,
    "max_speed": 0.6,
    "max_reverse_speed": 0.2,
    "max_turn_rate": 1.5,
    "max_acceleration": ACCELERATION[0],
    "max_turn_acceleration": ACCELERATION[1],
    "motor_lag": LAG,
}


@dataclass(frozen=True)
class Box:
    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float] = (0, 2)

    def distance(self, x: float, y: float) -> float:
        return math.hypot(max(self.x[0] - x, 0, x - self.x[1]), max(self.y[0] - y, 0, y - self.y[1]))

    def ranges(self, x: float, y: float, angles: Any) -> Any:
        """By the slab method: a ray is inside the box while it is between both pairs of sides."""
        with np.errstate(divide="ignore", invalid="ignore"):
            along_x = (np.array(self.x)[:, None] - x) / np.cos(angles)
            along_y = (np.array(self.y)[:, None] - y) / np.sin(angles)
        enters = np.maximum(along_x.min(axis=0), along_y.min(axis=0))
        leaves = np.minimum(along_x.max(axis=0), along_y.max(axis=0))
        return np.where((enters > 0) & (enters <= leaves), enters, np.inf)


WALLS = [Box((-1.6, 20), (2, 2.1)), Box((-1.6, 20), (-2.1, -2)), Box((-1.6, -1.5), (-2, 2))]


@dataclass
class Scanner:
    """It is at the robot's centre, and writes NaN for no return. Its frame has the name of its topic."""

    topic: str
    height: float
    view: float = math.tau
    beams: int = 360
    limits: tuple[float, float] = (0.05, 5.0)
    false_share: float = 0
    posts: list[Box] = field(default_factory=list)  # in the robot's frame

    def read(self, boxes: list[Box], pose: Any, random: np.random.Generator) -> LaserScan:
        bearings = (np.arange(self.beams) / self.beams - 0.5) * self.view
        seen = [box.ranges(pose[0], pose[1], pose[2] + bearings) for box in boxes if box.z[0] <= self.height <= box.z[1]]
        ranges = np.min(seen + [post.ranges(0, 0, bearings) for post in self.posts], axis=0)
        ranges += random.normal(0, 0.005, self.beams)
        false = random.random(self.beams) < self.false_share
        ranges[false] = random.uniform(*self.limits, false.sum())
        ranges[(ranges < self.limits[0]) | (ranges > self.limits[1])] = np.nan
        scan = LaserScan(angle_min=bearings[0], angle_max=bearings[-1], angle_increment=self.view / self.beams)
        scan.range_min, scan.range_max = self.limits
        scan.header.frame_id, scan.ranges = self.topic, ranges.tolist()
        return scan


def stamp(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


class Room:
    """The robot starts at the origin, facing along x. Its own clock may be ahead of the nodes'."""

    def __init__(self, ros: Peer, boxes: list[Box], scanners: list[Scanner], ahead: float = 0) -> None:
        self.boxes, self.scanners, self.ahead = WALLS + boxes, scanners, ahead
        self.random = np.random.default_rng(1)
        self.steps = 0
        self.pose, self.velocity, self.target = np.zeros(3), np.zeros(2), np.zeros(2)
        self.commands: deque[tuple[float, Any]] = deque()
        self.obeyed_at = -math.inf
        self.clearance = math.inf  # the least so far
        self.driven = np.zeros(2)  # metres and radians, whichever way

        node = ros.node
        self.clock = node.create_publisher(Clock, "/clock", 1)
        self.odometry = node.create_publisher(Odometry, "odom", 10)
        self.tf = node.create_publisher(TFMessage, "/tf", 100)
        self.scans = [node.create_publisher(LaserScan, s.topic, qos_profile_sensor_data) for s in scanners]
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=self.mounts()))
        node.create_subscription(Twist, "cmd_vel", self.hear, 1)
        node.create_timer(STEP, self.step)

    @property
    def now(self) -> float:
        return 1000 + self.steps * STEP

    def mounts(self) -> list[TransformStamped]:
        mounts = [TransformStamped(child_frame_id=scanner.topic) for scanner in self.scanners]
        for mount, scanner in zip(mounts, self.scanners, strict=True):
            mount.header.frame_id, mount.transform.translation.z = "base_link", scanner.height
        return mounts

    def hear(self, command: Twist) -> None:
        self.commands.append((self.now + DELAY, np.array([command.linear.x, command.angular.z])))

    def step(self) -> None:
        self.steps += 1
        self.move()
        self.clock.publish(Clock(clock=stamp(self.now)))
        self.report_motion()
        for i, (scanner, publisher) in enumerate(zip(self.scanners, self.scans, strict=True)):
            if self.steps % 5 == 2 * i:  # 10 Hz, and out of step with each other
                scan = scanner.read(self.boxes, self.pose, self.random)
                scan.header.stamp = stamp(self.now + self.ahead)
                publisher.publish(scan)

    def move(self) -> None:
        while self.commands and self.commands[0][0] <= self.now:
            self.obeyed_at, self.target = self.commands.popleft()
        target = self.target if self.now - self.obeyed_at < TIMEOUT else np.zeros(2)
        self.velocity += STEP * np.clip((target - self.velocity) / LAG, -ACCELERATION, ACCELERATION)
        forward, turn = STEP * self.velocity
        heading = self.pose[2] + turn / 2
        self.pose += [forward * math.cos(heading), forward * math.sin(heading), turn]
        self.driven += [abs(forward), abs(turn)]
        nearest = min(box.distance(self.pose[0], self.pose[1]) for box in self.boxes if box.z[0] < HEIGHT)
        self.clearance = min(self.clearance, nearest - RADIUS)

    def report_motion(self) -> None:
        odometry, link = Odometry(child_frame_id="base_link"), TransformStamped(child_frame_id="base_link")
        odometry.header.frame_id, odometry.header.stamp = "odom", stamp(self.now + self.ahead)
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y, yaw = self.pose.tolist()
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        twist.linear.x, twist.angular.z = self.velocity.tolist()
        link.header, link.transform.rotation = odometry.header, pose.orientation
        link.transform.translation.x, link.transform.translation.y = pose.position.x, pose.position.y
        self.odometry.publish(odometry)
        self.tf.publish(TFMessage(transforms=[link]))
