"""Driving on a 3D lidar's clouds of megabytes, made with numpy and sent by rclpy."""

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from peer import LATCHED, Peer
from rclpy.qos import qos_profile_sensor_data
from room import HEIGHT, Box, Room, stamp
from sensor_msgs.msg import PointCloud2, PointField
from test_real_sensors import TABLE, arrives_untouched, start
from tf2_msgs.msg import TFMessage

RINGS, BEAMS, POINT_STEP, Z = 32, 1024, 48, 0.5


class Spinner:
    """It is laid out as an Ouster, at the robot's centre, and writes 0 for no return."""

    def __init__(self, ros: Peer, room: Room) -> None:
        self.room, self.sent_at, self.blind = room, 0, False
        self.bearings = np.arange(BEAMS) / BEAMS * math.tau
        self.slopes = np.tan(np.radians(np.linspace(-22, 22, RINGS)))[:, None]
        mount = TransformStamped(child_frame_id="spinner")
        mount.header.frame_id, mount.transform.translation.z = "base_link", Z
        ros.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=[mount]))
        self.publisher = ros.node.create_publisher(PointCloud2, "points", qos_profile_sensor_data)
        ros.node.create_timer(0.02, self.step)

    def ranges(self, box: Box) -> Any:
        """Seen from above, to the box's sides."""
        x, y, yaw = self.room.pose
        sides = box.ranges(x, y, yaw + self.bearings)
        heights = Z + self.slopes * sides
        return np.where((heights >= box.z[0]) & (heights <= box.z[1]), sides, np.inf)

    def step(self) -> None:
        if self.room.steps - self.sent_at < 5:
            return
        self.sent_at = self.room.steps
        ranges = np.minimum(
            np.min([self.ranges(box) for box in self.room.boxes], axis=0), np.where(self.slopes < 0, -Z / self.slopes, np.inf)
        )
        ranges[np.isinf(ranges)] = 0
        points = np.zeros((RINGS, BEAMS, POINT_STEP // 4), np.float32)
        points[..., :3] = np.stack(
            [ranges * np.cos(self.bearings), ranges * np.sin(self.bearings), ranges * self.slopes], axis=-1
        )
        if self.blind:
            points[:] = np.nan
        cloud = PointCloud2(height=RINGS, width=BEAMS, point_step=POINT_STEP, row_step=BEAMS * POINT_STEP)
        cloud.fields = [PointField(name=name, offset=4 * i, datatype=PointField.FLOAT32, count=1) for i, name in enumerate("xyz")]
        cloud.header.frame_id, cloud.header.stamp = "spinner", stamp(self.room.now)
        cloud.data.frombytes(points.tobytes())
        self.publisher.publish(cloud)


def test_a_3d_lidar_alone_goes_round_a_table_and_nan_is_a_named_fault(ros, world):
    room = Room(ros, [TABLE], [])
    spinner = Spinner(ros, room)
    start(ros, cloud_topics="[points]", height=HEIGHT)
    arrives_untouched(ros, world, room)
    spinner.blind = True
    world.driver_says("spinner has no return at all")
