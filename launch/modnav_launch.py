"""What modnav's launch files share."""

import json
import posixpath
import subprocess
from collections.abc import Callable
from typing import Any

from launch import Action, LaunchContext
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import evaluate_condition_expression
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

ExitHandler = Callable[[ProcessExited, LaunchContext], list[Action]]

# These become parameters. One that is left empty gives way to params_file, and that to modnav's default.
PARAMETERS = {
    "robot": "A robot file, or a built-in robot: jackal, nomad200, pioneer3, turtlebot3",
    "map": "A saved map's YAML file. With none, a robot with a lidar makes its own",
    "site": "A file of places, zones and routes. With none, the one beside the map: lab.site.yaml for lab.yaml",
    "keepout_mask": "A mask's YAML file, whose black cells the robot keeps out of",
    "speed_mask": "A mask's YAML file, on whose grey cells the robot goes slower",
    "use_keepout_zones": "false leaves out Nav2's keep-out masks, and true refuses to start without one",
    "use_speed_zones": "The same for speed masks",
    "save_map": "A YAML file to save the map that the robot makes in, at shutdown",
    "explore": "A YAML file to save a map in: the robot sets off by itself, maps the floor, and comes back",
    "explore_radius": "How many metres from its start an exploring robot may go",
    "scenario": "A scenario file, which gives the robot, its map and its start",
    "use_sim_time": "Take the time from /clock",
    "method": "full, mnn or fdes",
    "patience": "How many seconds to wait for a way that is shut only by something sensed",
    "people": "true if people are about, to take blind corners slowly even before one has been seen",
    "cmd_vel_topic": "Where the base takes its commands",
    "cmd_vel_type": "auto, twist or twist_stamped",
    "odom_topic": "Where odometry arrives",
    "scan_topics": "Where scans arrive, separated by commas",
    "range_topics": "Where sonar and infrared ranges arrive, separated by commas",
    "depth_topics": "Where depth images arrive, each with camera_info beside it, separated by commas",
    "cloud_topics": "Where point clouds arrive, separated by commas",
    "port": "A Pioneer's serial device or HOST:PORT, to drive it in place of cmd_vel",
    "learn": "A weights file in which the obstacle network keeps what it learns from its mistakes",
    "record": "An MCAP file to record the run in, for modnav replay",
    "view_address": "HOST:PORT for the live page, if not localhost:8800. Off loopback it takes a token, which the log gives",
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
    "view": ("false", "Serve the live page"),
    "rviz": ("false", "Open rviz with modnav's layout"),
    "autostart": ("true", "Taken for Nav2's sake: the nodes are always active"),
    "use_namespace": ("true", "Taken for Nav2's sake: a namespace is used whenever it is given"),
}


def declarations() -> list[Action]:
    """navigation.launch.py's arguments."""
    arguments = {**{name: ("", doc) for name, doc in PARAMETERS.items()}, **SWITCHES}
    return [DeclareLaunchArgument(name, default_value=v, description=doc) for name, (v, doc) in arguments.items()]


def text(context: LaunchContext, name: str) -> str:
    return str(LaunchConfiguration(name).perform(context))


def flag(context: LaunchContext, name: str) -> bool:
    return bool(evaluate_condition_expression(context, [LaunchConfiguration(name)]))


def given_parameters(context: LaunchContext) -> dict[str, object]:
    given: dict[str, object] = {}
    for name in PARAMETERS:
        if not (value := text(context, name)):
            continue
        if name.startswith("use_"):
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


def tf_remappings(context: LaunchContext) -> list[tuple[str, str]]:
    return [] if flag(context, "shared_tf") else [("/tf", "tf"), ("/tf_static", "tf_static")]


def run_modnav(context: LaunchContext, *arguments: str) -> str:
    program = ExecutableInPackage("modnav", "modnav").perform(context)
    if (ran := subprocess.run([program, *arguments], capture_output=True, text=True)).returncode:
        raise RuntimeError(ran.stderr.strip())
    return ran.stdout


def file_arguments(*files: str) -> list[str]:
    return [word for file in files if file for word in ("--params-file", file)]


def parameters_of(context: LaunchContext, node: str, ros_arguments: list[str]) -> dict[str, Any]:
    """modnav reads the files, so that they mean the same here as they do to it."""
    name = posixpath.join(context.launch_configurations.get("ros_namespace", ""), node)
    return dict(json.loads(run_modnav(context, "node", name, "--show-parameters", "--ros-args", *ros_arguments)))


def driver_parameters(context: LaunchContext, namespace: str = "") -> dict[str, Any]:
    """The sources are in the order in which launch gives them to a node. Name the namespace if it is not yet pushed."""
    words = file_arguments(text(context, "params_file"))
    for source in context.launch_configurations.get("global_params", []):  # SetParameter's, and SetParametersFromFile's
        words += ["-p", f"{source[0]}:={source[1]}"] if isinstance(source, tuple) else file_arguments(source)
    for name, value in given_parameters(context).items():
        words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    return parameters_of(context, posixpath.join(namespace, "driver"), words)


def simulated_robot(context: LaunchContext) -> str:
    """The robot that the nodes take themselves to be driving, or nothing for the scenario's own."""
    return str(driver_parameters(context, text(context, "namespace"))["robot"])


def end_launch(reason: str, only_status: int | None = None) -> ExitHandler:
    """For a process that the rest cannot do without. If it has failed, so has the launch."""

    def fail(_: LaunchContext) -> None:
        raise RuntimeError(reason)  # nothing else sets the exit status of ros2 launch

    def on_exit(event: ProcessExited, context: LaunchContext) -> list[Action]:
        # A second shutdown is an error once a lifecycle node, such as slam_toolbox, has been started.
        if context.is_shutdown or only_status not in (None, event.returncode):
            return []
        return [OpaqueFunction(function=fail) if event.returncode else Shutdown(reason=reason)]

    return on_exit
