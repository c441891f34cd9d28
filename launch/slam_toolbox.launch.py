"""Part of navigation.launch.py: slam_toolbox, on the frames, scan topic and clock that modnav uses."""

import atexit
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import GroupAction, IncludeLaunchDescription, LogInfo, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import SetRemap

sys.path.append(str(Path(__file__).parent))
from modnav_launch import driver_parameters, file_arguments, parameters_of


def typed(text: str | list[Any], whole: bool) -> Any:
    """slam_toolbox ends if it is given 12 for 12.0."""
    if isinstance(text, list):
        return [typed(item, False) for item in text]
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return int(text) if whole else float(text)
    except ValueError:
        return text


def slam_toolbox(context: LaunchContext) -> list[Action]:
    try:
        share = get_package_share_directory("slam_toolbox")
    except PackageNotFoundError:
        return [LogInfo(msg="slam_toolbox is not installed; the robot waits for another SLAM to publish map and its tf")]
    given = context.launch_configurations
    ours = driver_parameters(context)
    stock = parameters_of(context, "slam_toolbox", file_arguments(f"{share}/config/mapper_params_online_async.yaml"))
    texts = stock | parameters_of(context, "slam_toolbox", file_arguments(given["params_file"], given["slam_params_file"]))
    parameters = {
        name: typed(text, whole=str(stock.get(name, text)).lstrip("-").isdigit())
        for name, text in texts.items()
        if name not in ours and text != []
    }
    # The stock file, and so most copies of it, names base_footprint, which a robot may lack.
    parameters |= {name: ours[name] for name in ("map_frame", "odom_frame", "base_frame")}
    with tempfile.NamedTemporaryFile("w", prefix="modnav_slam_", suffix=".yaml", delete=False) as merged:
        atexit.register(os.remove, merged.name)
        yaml.safe_dump({"/**": {"ros__parameters": parameters}}, merged)
    start = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(f"{share}/launch/online_async_launch.py"),
        launch_arguments=[("use_sim_time", str(ours["use_sim_time"]).lower()), ("slam_params_file", merged.name)],
    )
    scan = (ours["scan_topics"] or ["scan"])[0]
    return [GroupAction([SetRemap("/scan", scan), SetRemap("/map", "map"), SetRemap("/map_metadata", "map_metadata"), start])]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=slam_toolbox)])
