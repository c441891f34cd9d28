"""A scenario in Gazebo Harmonic, and navigation.launch.py to drive its robot. It waits for a goal."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription, OpaqueFunction
from launch.conditions import IfCondition
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.substitutions import ExecutableInPackage

sys.path.append(str(Path(__file__).parent))
from modnav_launch import declarations, end_launch, run_modnav, simulated_robot, tf_remappings


def write_world(context: LaunchContext, robot: str) -> Path:
    given = context.launch_configurations
    folder = tempfile.mkdtemp(prefix="modnav_gazebo_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    options = f"--robot={robot}", f"--real-time-factor={given['real_time_factor']}", f"--wheels={given['wheels']}"
    run_modnav(context, "gazebo", "write", os.path.expanduser(given["scenario"]), folder, *options)
    return Path(folder)


def navigation(world: Path) -> Action:
    """It lists only the topics that this robot has, since the robot waits for each that is listed."""
    bridged = yaml.safe_load((world / "bridge.yaml").read_text())
    scans = [link["ros_topic_name"] for link in bridged if link["ros_type_name"] == "sensor_msgs/msg/LaserScan"]
    return IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(Path(__file__).with_name("navigation.launch.py"))),
        launch_arguments=[("use_sim_time", "true"), ("scan_topics", ",".join(scans))],
    )


def gazebo(context: LaunchContext) -> list[Action]:
    given, robot = context.launch_configurations, simulated_robot(context)
    folder = write_world(context, robot)
    scope = {"namespace": given["namespace"] or None, "remappings": tf_remappings(context), "output": "screen"}
    return [
        navigation(folder),
        ExecuteProcess(
            cmd=["gz", "sim", "-s", "-r", "--headless-rendering", str(folder / "world.sdf")],
            name="gz_server",
            output="screen",
            on_exit=end_launch("Gazebo has ended"),
        ),
        ExecuteProcess(cmd=["gz", "sim", "-g"], name="gz_gui", condition=IfCondition(LaunchConfiguration("gui"))),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            parameters=[{"config_file": str(folder / "bridge.yaml")}],
            on_exit=end_launch("the bridge has ended"),
            **scope,
        ),
        Node(
            package="modnav",
            executable="modnav",
            exec_name="gazebo",
            arguments=["node", "gazebo"],
            parameters=[{"scenario": given["scenario"], "robot": robot, "use_sim_time": True}],
            on_exit=end_launch("the gazebo node has ended"),
            **scope,
        ),
    ]


def check_installed(context: LaunchContext) -> None:
    """Launch would only log a missing program, and leave the robot waiting for it."""
    if not shutil.which("gz"):
        raise RuntimeError(f"gz is not on PATH; install Gazebo Harmonic, as with ros-{os.environ.get('ROS_DISTRO')}-ros-gz")
    ExecutableInPackage("parameter_bridge", "ros_gz_bridge").perform(context)


def generate_launch_description() -> LaunchDescription:
    has_screen = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", default_value="demo", description="A scenario file, or a built-in one"),
            DeclareLaunchArgument("gui", default_value=str(has_screen).lower(), description="Open Gazebo's window"),
            DeclareLaunchArgument("real_time_factor", default_value="1", description="The fastest that the world runs"),
            DeclareLaunchArgument("wheels", default_value="0", description="2, 4 that skid, or 0 to go by the footprint"),
            OpaqueFunction(function=check_installed),
            *declarations(),
            OpaqueFunction(function=gazebo),
        ]
    )
