"""What modnav's launch files share."""

import json
import subprocess
from collections.abc import Callable
from typing import Any

from launch import Action, LaunchContext
from launch.actions import OpaqueFunction, Shutdown
from launch.conditions import evaluate_condition_expression
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

ExitHandler = Callable[[ProcessExited, LaunchContext], list[Action]]


def flag(context: LaunchContext, name: str) -> bool:
    return bool(evaluate_condition_expression(context, [LaunchConfiguration(name)]))


def tf_remappings(context: LaunchContext) -> list[tuple[str, str]]:
    return [] if flag(context, "shared_tf") else [("/tf", "tf"), ("/tf_static", "tf_static")]


def run_modnav(context: LaunchContext, *arguments: str) -> str:
    program = ExecutableInPackage("modnav", "modnav").perform(context)
    if (ran := subprocess.run([program, *arguments], capture_output=True, text=True)).returncode:
        raise RuntimeError(ran.stderr.strip())
    return ran.stdout


def parameters_of(context: LaunchContext, node: str, files: list[str], rules: list[str]) -> dict[str, Any]:
    """modnav reads the files, so that they mean the same here as they do to it."""
    name = f"{context.launch_configurations.get('ros_namespace', '')}/{node}"
    words = [word for file in files if file for word in ("--params-file", file)]
    words += [word for rule in rules for word in ("-p", rule)]
    return dict(json.loads(run_modnav(context, "node", name, "--show-parameters", "--ros-args", *words)))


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
