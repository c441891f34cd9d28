"""A scenario in Gazebo Harmonic, and navigation.launch.py to drive its robot. It waits for a goal."""

import atexit
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from launch import Action, Condition, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription, OpaqueFunction, Shutdown
from launch.conditions import IfCondition, evaluate_condition_expression
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.substitutions import ExecutableInPackage

# A second shutdown is an error once a lifecycle node, such as slam_toolbox, has been started.
RUNNING = Condition(predicate=lambda context: not context.is_shutdown)


def write_world(context: LaunchContext) -> Path:
    given = context.launch_configurations
    folder = tempfile.mkdtemp(prefix="modnav_gazebo_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    scenario, robot = (os.path.expanduser(given[name]) for name in ("scenario", "robot"))
    command = [ExecutableInPackage("modnav", "modnav").perform(context), "gazebo", "write", scenario, folder]
    command += [f"--robot={robot}", f"--real-time-factor={given['real_time_factor']}", f"--wheels={given['wheels']}"]
    if (written := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise RuntimeError(written.stderr.strip())
    return Path(folder)


def gazebo(context: LaunchContext) -> list[Action]:
    given, folder = context.launch_configurations, write_world(context)
    shared_tf = evaluate_condition_expression(context, [LaunchConfiguration("shared_tf")])
    scope = {
        "namespace": given["namespace"] or None,
        "remappings": [] if shared_tf else [("/tf", "tf"), ("/tf_static", "tf_static")],
        "output": "screen",
    }
    return [
        ExecuteProcess(
            cmd=["gz", "sim", "-s", "-r", "--headless-rendering", str(folder / "world.sdf")],
            name="gz_server",
            output="screen",
            on_exit=Shutdown(reason="Gazebo has ended", condition=RUNNING),
        ),
        ExecuteProcess(cmd=["gz", "sim", "-g"], name="gz_gui", condition=IfCondition(LaunchConfiguration("gui"))),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            parameters=[{"config_file": str(folder / "bridge.yaml")}],
            on_exit=Shutdown(reason="the bridge has ended", condition=RUNNING),
            **scope,
        ),
        Node(
            package="modnav",
            executable="modnav",
            exec_name="gazebo",
            arguments=["node", "gazebo"],
            parameters=[{"scenario": given["scenario"], "robot": given["robot"], "use_sim_time": True}],
            on_exit=Shutdown(reason="the gazebo node has ended", condition=RUNNING),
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
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(str(Path(__file__).with_name("navigation.launch.py"))),
                launch_arguments=[("use_sim_time", "true"), ("scan_topics", "scan,ranger_scans")],
            ),
            OpaqueFunction(function=gazebo),
        ]
    )
