"""Drives in the real Gazebo over ROS 2, with relay.py standing in for ros_gz_bridge. .ci/gazebo runs these."""

import csv
import json
import math
import socket
import subprocess
from pathlib import Path

SUITE = Path(__file__).with_name("suite")


def drive(name, folder):
    """Gazebo slows down with the machine and the stack follows its clock, so a slow machine only takes longer."""
    assert not [link for _, link in socket.if_nameindex() if link[0] in "ew"], "run these inside test/ros2/loopback"
    command = ["modnav", "gazebo", "bench", SUITE, "--only", name, "--json", "--traces", folder, "--keep", folder]
    ended = subprocess.run(command, capture_output=True, text=True)
    for log in (folder / name).glob("*.log"):
        print(f"--- {log.name}\n{log.read_text()}")
    assert ended.returncode == 0, ended.stderr
    with (folder / f"{name}.csv").open() as file:
        trace = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    return json.loads(ended.stdout)["results"][0], trace


def test_a_skid_steer_with_a_lidar_goes_round_a_box_that_rises_in_its_way(tmp_path):
    result, trace = drive("lidar", tmp_path)
    assert result["outcome"] == "reached", result["reason"]
    assert math.dist([trace[0][key] for key in ("x", "y", "yaw")], [2, 1, 1.57]) < 1e-3
    assert math.dist([trace[-1]["x"], trace[-1]["y"]], [2, 6]) <= 0.5
    # The box is in the world only if the node that steers it works, and it reaches 0.4 m from the straight way.
    assert max(abs(row["x"] - 2) for row in trace) > 0.4 + 0.215


def test_field_report_28_a_ring_of_narrow_scans_drives_with_no_converter(tmp_path):
    result, trace = drive("sonar", tmp_path)
    assert result["outcome"] == "reached", result["reason"]
    assert math.dist([trace[-1]["x"], trace[-1]["y"]], [4.5, 2]) <= 0.5
    assert max(abs(row["y"] - 2) for row in trace) > 0.3 + 0.2


def test_gazebo_reports_contact_with_glass_that_the_lidar_cannot_see(tmp_path):
    result, trace = drive("glass", tmp_path)
    assert result["outcome"] == "collided", result["reason"]
    assert abs(trace[-1]["x"] + 0.254 - 1) < 0.1


def test_gazebos_own_depth_image_shows_a_table_top_and_a_low_box(tmp_path):
    result, trace = drive("camera", tmp_path)
    assert result["outcome"] == "reached", result["reason"]
    assert math.dist([trace[-1]["x"], trace[-1]["y"]], [5, 0]) <= 0.3
    for near, far, left, right in (1.6, 2.2, 0.2, -1.5), (3.2, 3.8, 0.7, -0.8):
        abreast = [row["y"] for row in trace if near <= row["x"] <= far]
        assert min(abreast) > left + 0.28 or max(abreast) < right - 0.28
