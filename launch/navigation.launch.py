"""Navigation for a robot whose base and sensors are already running. The arguments keep Nav2's names."""

import json
import sys
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node, PushRosNamespace, SetRemap

sys.path.append(str(Path(__file__).parent))
from modnav_launch import end_launch, flag, parameters_of, tf_remappings

NODES = ["fusion", "localizer", "planner", "objective", "obstacle", "coordinator", "mission"]

# These become parameters. One that is left empty gives way to params_file, and that to modnav's default.
PARAMETERS = {
    "robot": "A robot file, or a built-in robot: jackal, nomad200, pioneer3, turtlebot3",
    "map": "A saved map's YAML file. With no map and no SLAM, goals are kept in odom",
    "scenario": "A scenario file, which gives the robot, its map and its start",
    "use_sim_time": "Take the time from /clock",
    "method": "full, mnn or fdes",
    "cmd_vel_type": "auto, twist or twist_stamped",
    "odom_topic": "Where odometry arrives",
    "scan_topics": "Where scans arrive, separated by commas",
    "range_topics": "Where sonar and infrared ranges arrive, separated by commas",
    "port": "A Pioneer's serial device or HOST:PORT, to drive it in place of cmd_vel",
    "record": "An MCAP file to record the run in, for modnav replay",
}

SWITCHES = {
    "params_file": ("", "A parameter file, modnav's or Nav2's"),
    "namespace": ("", "The robot's namespace, which tf and tf_static are moved into as well"),
    "shared_tf": ("false", "Leave /tf and /tf_static outside the namespace, for robots that prefix their frames"),
    "slam": ("false", "Start slam_toolbox, and navigate on its growing map"),
    "slam_params_file": ("", "Parameters for slam_toolbox, which win over those in params_file"),
    "use_localization": ("true", "false leaves map to odom to a localiser or SLAM that you start yourself"),
    "use_composition": ("true", "Run all nodes but the driver in one process"),
    "use_respawn": ("true", "Restart a process that dies"),
    "log_level": ("info", "debug, info, warn or error"),
    "rviz": ("false", "Open rviz with modnav's layout"),
    "autostart": ("true", "Taken for Nav2's sake: the nodes are always active"),
    "use_namespace": ("true", "Taken for Nav2's sake: a namespace is used whenever it is given"),
}

BAD_INPUT = 2  # modnav's exit status for what a restart cannot cure
RESPAWN_DELAY = 0.1  # in which launch learns that status


def text(context: LaunchContext, name: str) -> str:
    return str(LaunchConfiguration(name).perform(context))


def given_parameters(context: LaunchContext) -> dict[str, object]:
    given: dict[str, object] = {}
    for name in PARAMETERS:
        if not (value := text(context, name)):
            continue
        if name == "use_sim_time":
            given[name] = flag(context, name)
        elif name.endswith("_topics"):
            given[name] = [topic.strip(" '\"") for topic in value.strip("[]").split(",")]
        else:
            given[name] = value
    if flag(context, "slam"):
        given |= {"localization": "slam", "map": ""}
    elif not flag(context, "use_localization"):
        given["localization"] = "external"
    return given


def given_rules(context: LaunchContext) -> list[str]:
    return [f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in given_parameters(context).items()]


def process(context: LaunchContext, nodes: list[str]) -> Action:
    # Given a file that is missing, launch_ros would only warn, and the robot would drive without its limits.
    file = text(context, "params_file")
    return Node(
        package="modnav",
        executable="modnav",
        exec_name=nodes[0] if len(nodes) == 1 else "modnav",
        arguments=["node", *nodes],
        ros_arguments=["--log-level", text(context, "log_level"), *(["--params-file", file] if file else [])],
        parameters=[given] if (given := given_parameters(context)) else [],
        output="screen",
        on_exit=end_launch("modnav refused its configuration", only_status=BAD_INPUT),
        respawn=flag(context, "use_respawn"),
        respawn_delay=RESPAWN_DELAY,
    )


def rviz(context: LaunchContext) -> Action:
    ours = parameters_of(context, "driver", [text(context, "params_file")], given_rules(context))
    return Node(
        package="rviz2",
        executable="rviz2",
        arguments=["-d", str(Path(__file__).with_name("modnav.rviz")), "-f", ours["map_frame"]],
        ros_arguments=["--log-level", "warn"],  # until the robot is located, it tells of every message that it drops
        parameters=[{"use_sim_time": ours["use_sim_time"]}],
    )


def processes(context: LaunchContext) -> list[Action]:
    # The driver is always alone, so that it can stop the base when the others die.
    groups = [["driver"], NODES] if flag(context, "use_composition") else [[node] for node in ["driver", *NODES]]
    if text(context, "record"):
        groups.append(["recorder"])
    actions = [process(context, nodes) for nodes in groups]
    if flag(context, "slam") and flag(context, "use_localization"):
        slam_toolbox = PythonLaunchDescriptionSource(str(Path(__file__).with_name("slam_toolbox.launch.py")))
        rules = json.dumps(given_rules(context))
        actions.append(IncludeLaunchDescription(slam_toolbox, launch_arguments=[("modnav_rules", rules)]))
    if flag(context, "rviz"):
        actions.append(rviz(context))
    return actions


def in_namespace(context: LaunchContext) -> list[Action]:
    scope: list[Action] = []
    if namespace := text(context, "namespace"):
        scope = [PushRosNamespace(namespace), *(SetRemap(*names) for names in tf_remappings(context))]
    return [GroupAction([*scope, OpaqueFunction(function=processes)])]


def generate_launch_description() -> LaunchDescription:
    arguments = {**{name: ("", doc) for name, doc in PARAMETERS.items()}, **SWITCHES}
    declared = [DeclareLaunchArgument(name, default_value=v, description=doc) for name, (v, doc) in arguments.items()]
    return LaunchDescription([*declared, OpaqueFunction(function=in_namespace)])
