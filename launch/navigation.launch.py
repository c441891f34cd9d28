"""Navigation for a robot whose base and sensors are already running. The arguments keep Nav2's names."""

import sys
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node, PushRosNamespace, SetRemap

sys.path.append(str(Path(__file__).parent))
from modnav_launch import declarations, driver_parameters, end_launch, file_arguments, flag, given_parameters, text, tf_remappings

NODES = ["fusion", "localizer", "mapper", "planner", "objective", "obstacle", "coordinator", "mission"]

BAD_INPUT = 2  # modnav's exit status for what a restart cannot cure
RESPAWN_DELAY = 0.1  # in which launch learns that status


def process(context: LaunchContext, nodes: list[str]) -> Action:
    # Given a file that is missing, launch_ros would only warn, and the robot would drive without its limits.
    files = file_arguments(text(context, "params_file"))
    # An explorer that started again would set off unasked, and take wherever it stood for its home.
    explores = bool(text(context, "explore")) and not {"mission", "mapper"}.isdisjoint(nodes)
    return Node(
        package="modnav",
        executable="modnav",
        exec_name=nodes[0] if len(nodes) == 1 else "modnav",
        arguments=["node", *nodes],
        ros_arguments=["--log-level", text(context, "log_level"), *files],
        parameters=[given] if (given := given_parameters(context)) else [],
        output="screen",
        on_exit=end_launch("modnav refused its configuration", only_status=BAD_INPUT),
        respawn=flag(context, "use_respawn") and not explores,
        respawn_delay=RESPAWN_DELAY,
    )


def rviz(context: LaunchContext) -> Action:
    ours = driver_parameters(context)
    return Node(
        package="rviz2",
        executable="rviz2",
        arguments=["-d", str(Path(__file__).with_name("modnav.rviz")), "-f", ours["map_frame"]],
        ros_arguments=["--log-level", "warn"],  # until the robot is located, it tells of every message that it drops
        parameters=[{"use_sim_time": ours["use_sim_time"]}],
    )


def processes(context: LaunchContext) -> list[Action]:
    # The driver is always alone, so that it can stop the base when the others die.
    others = [*NODES, "view"] if flag(context, "view") else NODES
    groups = [["driver"], others] if flag(context, "use_composition") else [[node] for node in ["driver", *others]]
    if text(context, "record"):
        groups.append(["recorder"])
    actions = [process(context, nodes) for nodes in groups]
    if flag(context, "slam") and flag(context, "use_localization"):
        slam_toolbox = PythonLaunchDescriptionSource(str(Path(__file__).with_name("slam_toolbox.launch.py")))
        actions.append(IncludeLaunchDescription(slam_toolbox))
    if flag(context, "rviz"):
        actions.append(rviz(context))
    return actions


def in_namespace(context: LaunchContext) -> list[Action]:
    scope: list[Action] = []
    if namespace := text(context, "namespace"):
        scope = [PushRosNamespace(namespace), *(SetRemap(*names) for names in tf_remappings(context))]
    return [GroupAction([*scope, OpaqueFunction(function=processes)])]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*declarations(), OpaqueFunction(function=in_namespace)])
