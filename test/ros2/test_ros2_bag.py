"""Recordings in ROS's own bag tools. The wheels have none, so these run only on a full ROS 2."""

import itertools
import json
import math
import subprocess

import pytest
from geometry_msgs.msg import Twist
from modnav.msg import Command
from peer import pose, wait_until
from rclpy.qos import qos_profile_sensor_data
from world import BRAIN, FAR

pytest.importorskip("rosbag2_py", reason="this ROS 2 has no rosbag2")

INPUTS = ["/odom", "/scan", "/tf", "/tf_static"]


def modnav(*words):
    return json.loads(subprocess.run(["modnav", *words, "--json"], capture_output=True, check=True).stdout)


def test_field_report_26_ros2_bag_plays_our_recording_into_live_nodes_lap_after_lap(ros, world):
    recording = ros.folder / "run.mcap"
    modnav("sim", world.unmapped, "--record", recording)
    ours = modnav("info", recording)["topics"]
    info = ros.run("ros2", "bag", "info", recording)
    for topic in ("/scan", "/decision"):
        info.says(f"Topic: {topic} ", f"Count: {ours[topic]} ")

    commands = ros.listen(Command, "command", qos_profile_sensor_data)
    world.start("all", use_sim_time=True, cmd_vel_type="twist")
    base = ros.listen(Twist, "cmd_vel")
    ros.run("ros2", "bag", "play", recording, "--clock", "--loop", "--topics", "/ranges", *INPUTS)
    world.ready()
    ros.navigate(pose(*FAR))

    def laps():
        stamps = [command.header.stamp.sec + command.header.stamp.nanosec / 1e9 for command in commands]
        return sum(after < before - 1 for before, after in itertools.pairwise(stamps))

    for lap in range(1, 4):
        wait_until(lambda lap=lap: laps() >= lap, "another lap")
        base.clear()
        wait_until(lambda: sum(twist.linear.x > 0 for twist in base) > 10, "the robot to be driven")
        assert laps() == lap


def test_what_ros2_bag_records_is_replayed(ros, world):
    world.simulate()
    world.start("driver")
    world.start(BRAIN)
    recorder = ros.run("ros2", "bag", "record", "--output", ros.folder / "bag", "--topics", *INPUTS)
    recorder.says("All requested topics are subscribed")
    world.ready()
    world.arrives(ros.navigate(pose(4, 2)), (4, 2))
    assert recorder.end() == 0
    replayed = modnav("replay", ros.folder / "bag", "--robot", world.robot)
    assert replayed["scans"] > 30 and math.dist(replayed["final_pose"][:2], (4, 2)) < 0.4
