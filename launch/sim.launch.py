"""The built-in simulator as a robot, and navigation.launch.py to drive it. It waits for a goal."""

from pathlib import Path

from launch import Action, Condition, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction, Shutdown
from launch.conditions import evaluate_condition_expression
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

# A second shutdown is an error once a lifecycle node, such as slam_toolbox, has been started.
RUNNING = Condition(predicate=lambda context: not context.is_shutdown)


def simulator(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    shared_tf = evaluate_condition_expression(context, [LaunchConfiguration("shared_tf")])
    return [
        Node(
            package="modnav",
            executable="modnav",
            exec_name="sim",
            namespace=given["namespace"] or None,
            arguments=["node", "sim"],
            parameters=[{name: given[name] for name in ("scenario", "robot", "trace", "seed")}],
            remappings=[] if shared_tf else [("/tf", "tf"), ("/tf_static", "tf_static")],
            output="screen",
            on_exit=Shutdown(reason="the simulator has ended", condition=RUNNING),
        )
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", default_value="demo", description="A scenario file, or a built-in one"),
            DeclareLaunchArgument("trace", default_value="", description="A CSV file to write the true poses to"),
            DeclareLaunchArgument("seed", default_value="1", description="Chooses the noise and the odometry's drift"),
            IncludeLaunchDescription(PythonLaunchDescriptionSource(str(Path(__file__).with_name("navigation.launch.py")))),
            OpaqueFunction(function=simulator),
        ]
    )
