"""Part of navigation.launch.py: slam_toolbox, on the frames and topics that modnav uses."""

import atexit
import os
import tempfile
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import GroupAction, IncludeLaunchDescription, LogInfo, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import SetRemap

FRAMES = {"map_frame": "map", "odom_frame": "odom", "base_frame": "base_link"}


def section(file: str, node: str) -> dict[str, Any]:
    """What a parameter file holds for a node, in whichever namespace."""

    def search(tree: object, name: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in tree.items() if isinstance(tree, dict) else ():
            if key != "ros__parameters":
                found |= search(value, str(key).split("/")[-1])
            elif name == node and isinstance(value, dict):
                found |= value
        return found

    if not file:
        return {}
    with Path(file).expanduser().open("rb") as stream:
        return search(yaml.safe_load(stream), "")


def slam_toolbox(context: LaunchContext) -> list[Action]:
    try:
        share = get_package_share_directory("slam_toolbox")
    except PackageNotFoundError:
        return [LogInfo(msg="slam_toolbox is not installed; the robot waits for another SLAM to publish map and its tf")]
    given = context.launch_configurations
    ours, own_file = section(given["params_file"], "**"), given["slam_params_file"]
    scans = given["scan_topics"] or ours.get("scan_topics") or "scan"
    scan = str(scans).split(",")[0].strip("[] '\"")

    # Its stock file names base_footprint, which a robot may lack, and applies in no namespace.
    parameters = {
        **section(f"{share}/config/mapper_params_online_async.yaml", "slam_toolbox"),
        **{name: ours.get(name, default) for name, default in FRAMES.items()},
        **section(own_file, "**"),
        **section(own_file or given["params_file"], "slam_toolbox"),
    }
    with tempfile.NamedTemporaryFile("w", prefix="modnav_slam_", suffix=".yaml", delete=False) as merged:
        atexit.register(os.remove, merged.name)
        yaml.safe_dump({"/**": {"ros__parameters": parameters}}, merged)
    start = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(f"{share}/launch/online_async_launch.py"),
        launch_arguments=[("use_sim_time", given["use_sim_time"] or "false"), ("slam_params_file", merged.name)],
    )
    return [GroupAction([SetRemap("/scan", scan), SetRemap("/map", "map"), SetRemap("/map_metadata", "map_metadata"), start])]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=slam_toolbox)])
