"""A ROS 2 program that knows modnav only by its command line and its topics, as a user's does."""

import math
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import rclpy
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile

# Tests wait for what they expect and never sleep for it, so this matters only on a failure.
PATIENCE = 90.0
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


# rclpy loses answers when two threads share a client, so callbacks run only while a test waits.
executors: list[SingleThreadedExecutor] = []


def spin(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        executors[-1].spin_once(timeout_sec=left)


def wait_until(condition: Callable[[], Any], what: str, patience: float = PATIENCE) -> Any:
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {patience:.0f} s for {what}")
        spin(0.02)
    return result


def answer(future: Any, what: str) -> Any:
    wait_until(future.done, what)
    return future.result()


def pose(x: float, y: float, yaw: float | None = None, frame: str = "odom") -> PoseStamped:
    """With no yaw, any heading will do."""
    stamped = PoseStamped()
    stamped.header.frame_id = frame
    stamped.pose.position.x, stamped.pose.position.y = float(x), float(y)
    q = stamped.pose.orientation
    q.z, q.w = (0.0, 0.0) if yaw is None else (math.sin(yaw / 2), math.cos(yaw / 2))
    return stamped


class Process:
    """A child in a process group of its own, whose output is kept in a file."""

    def __init__(self, command: Sequence[str], log: Path, environment: dict[str, str]) -> None:
        self.command, self.log = command, log
        with log.open("w") as output:
            self.child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, process_group=0
            )

    def output(self) -> str:
        return self.log.read_text()

    def says(self, *phrases: str) -> str:
        """Waits for a line with all the phrases."""

        def line() -> str | None:
            ended = self.child.poll() is not None
            found = next((text for text in self.output().splitlines() if all(p in text for p in phrases)), None)
            if ended and not found:
                raise ChildProcessError(f"it ended without saying {phrases}")
            return found

        return str(wait_until(line, f"a line with {phrases}"))

    def end(self, how: signal.Signals = signal.SIGINT) -> int:
        """Signals the whole group, as a terminal does, and returns the exit status."""
        if self.child.poll() is None:
            os.killpg(self.child.pid, how)
        return self.status()

    def status(self) -> int:
        wait_until(lambda: self.child.poll() is not None, "the process to end")
        return self.child.returncode


class Goal:
    """One goal of an action."""

    def __init__(self, client: ActionClient, request: Any) -> None:
        self.feedback: list[Any] = []
        sent = client.send_goal_async(request, feedback_callback=lambda message: self.feedback.append(message.feedback))
        self.handle = answer(sent, "the goal to be accepted")
        self.ending = self.handle.get_result_async()

    def outcome(self) -> Any:
        return answer(self.ending, "the goal's result")


class Peer:
    """A node, and the processes that it has started in its domain."""

    def __init__(self, domain: int, folder: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "ROS_DOMAIN_ID": str(domain), "ROS_LOG_DIR": str(folder / "log")}
        self.processes: list[Process] = []
        self.actions: dict[str, ActionClient] = {}
        self.context = rclpy.Context()
        self.context.init(domain_id=domain, initialize_logging=False)
        self.node = rclpy.create_node(
            "peer",
            context=self.context,
            enable_rosout=False,
            start_parameter_services=False,
            parameter_overrides=[Parameter("start_type_description_service", value=False)],  # it can crash when destroyed
        )
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        executors.append(self.executor)

    def close(self) -> None:
        for process in self.processes:
            process.end(signal.SIGKILL)
        executors.remove(self.executor)
        for client in self.actions.values():
            client.destroy()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()

    def run(self, *command: object, **environment: str) -> Process:
        log = self.folder / f"process-{len(self.processes)}.log"
        self.processes.append(Process([str(word) for word in command], log, self.environment | environment))
        return self.processes[-1]

    def start(self, nodes: str, *ros_arguments: object, **parameters: object) -> Process:
        rules = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        return self.run("modnav", "node", *nodes.split(), "--ros-args", *ros_arguments, *rules)

    def listen(self, kind: type, topic: str, qos: QoSProfile | int = 100) -> list[Any]:
        """Returns a list that grows with each message."""
        heard: list[Any] = []
        self.node.create_subscription(kind, topic, lambda message: heard.append(message), qos)
        return heard

    def publisher(self, kind: type, topic: str, qos: QoSProfile | int = 10) -> Any:
        """Returns once someone listens."""
        publisher = self.node.create_publisher(kind, topic, qos)
        wait_until(publisher.get_subscription_count, f"a subscriber to {topic}")
        return publisher

    def call(self, kind: Any, service: str, **fields: object) -> Any:
        client = self.node.create_client(kind, service)
        wait_until(client.service_is_ready, service)
        return answer(client.call_async(kind.Request(**fields)), f"an answer from {service}")

    def send(self, kind: Any, action: str, **fields: object) -> Goal:
        if action not in self.actions:
            self.actions[action] = ActionClient(self.node, kind, action)
        wait_until(self.actions[action].server_is_ready, action)
        return Goal(self.actions[action], kind.Goal(**fields))

    def navigate(self, to: PoseStamped, namespace: str = "") -> Goal:
        return self.send(NavigateToPose, f"{namespace}/navigate_to_pose", pose=to)
