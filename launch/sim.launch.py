"""The built-in simulator as a robot, and navigation.launch.py to drive it. It waits for a goal."""

import sys
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node

sys.path.append(str(Path(__file__).parent))
from modnav_launch import end_launch, simulated_robot, tf_remappings


def check_outputs(context: LaunchContext) -> None:
    given = context.launch_configurations
    trace, record = (Path(given.get(name, "")).expanduser().resolve() for name in ("trace", "record"))
    if given["trace"] and trace == record:
        raise RuntimeError(f"trace and record would both write {given['trace']}; give each a name of its own")


def simulator(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    return [
        Node(
            package="modnav",
            executable="modnav",
            exec_name="sim",
            namespace=given["namespace"] or None,
            arguments=["node", "sim"],
            parameters=[{name: given[name] for name in ("scenario", "trace", "seed")} | {"robot": simulated_robot(context)}],
            remappings=tf_remappings(context),
            output="screen",
            on_exit=end_launch("the simulator has ended"),
        )
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", default_value="demo", description="A scenario file, or a built-in one"),
            DeclareLaunchArgument("trace", default_value="", description="A CSV file to write the true poses to"),
            DeclareLaunchArgument("seed", default_value="1", description="Chooses the noise and the odometry's drift"),
            OpaqueFunction(function=check_outputs),
            IncludeLaunchDescription(PythonLaunchDescriptionSource(str(Path(__file__).with_name("navigation.launch.py")))),
            OpaqueFunction(function=simulator),
        ]
    )
