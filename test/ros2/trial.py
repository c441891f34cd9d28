"""One run of a scenario in real time, by modnav or by any other stack that serves navigate_to_pose.

The simulator is a process of its own. modnav is laid out as navigation.launch.py lays it out. Another stack is a command,
which is given the scenario's path as its last argument, and keeps its processes in its process group.
"""

import math
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped, Twist, Vector3
from peer import Goal, Peer, Process, pose, spin, wait_until
from world import BRAIN

POLL = 0.1  # s
RESTING = 0.02  # m/s and rad/s


def members(stack: list[Process]) -> list[int]:
    groups, found = {process.child.pid for process in stack}, []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(ProcessLookupError):
            if os.getpgid(pid) in groups:
                found.append(pid)
    return found


def cpu_seconds(stack: list[Process]) -> float:
    """Of all threads, in user and system mode. The clock's id is what clock_getcpuclockid gives on Linux."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in members(stack))


def pss_mib(stack: list[Process]) -> float:
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in members(stack))
    return sum(int(text.split("\nPss:")[1].split()[0]) for text in texts) / 1024


def can_drive(status: DiagnosticStatus) -> bool:
    return status.name == "modnav: driver" and status.level != DiagnosticStatus.ERROR


class Trial:
    """Starts the simulator. Call begin, and then finish."""

    def __init__(self, ros: Peer, path: Path, trace: Path, seed: int = 1, time_limit: float = math.inf) -> None:
        self.ros, self.path, self.trace = ros, path, trace
        self.scenario = yaml.load(path.read_text(), yaml.CSafeLoader)
        self.time_limit = min(time_limit, self.scenario["time_limit"])
        self.simulator = ros.start("sim", scenario=path, trace=trace, seed=seed)
        self.simulator.says("simulating")

    def begin(self, other: str = "") -> None:
        """Starts the stack, and returns once it has the goal and the world is running."""
        commands = self.ros.publisher(Twist, "cmd_vel")
        began = time.monotonic()
        if other:
            self.stack = [self.ros.run(*shlex.split(other), self.path)]
        else:
            diagnostics = self.ros.listen(DiagnosticArray, "/diagnostics")
            self.stack = [self.ros.start(nodes, scenario=self.path) for nodes in ("driver", BRAIN)]
            wait_until(lambda: any(can_drive(status) for array in diagnostics for status in array.status), "the driver")
        self.goal = wait_until(lambda: self.accepted(self.target(needs_heading=bool(other))), "the goal to be accepted")
        self.ready = time.monotonic() - began

        # The world waits for a command to move. Its clock and its walkers must not wait for a stack that holds still.
        commands.publish(Twist(linear=Vector3(x=1e-9)))
        wait_until(lambda: len(self.latest()) > 1, "the world to run")
        self.ros.node.destroy_publisher(commands)

    def target(self, needs_heading: bool) -> PoseStamped:
        """Only modnav takes a goal with no heading. Others are to face away from the start, and may ignore that."""
        (x, y, *yaw), start = self.scenario["goal"], self.scenario["start"]
        away = math.atan2(y - start[1], x - start[0]) if needs_heading else None
        return pose(x, y, yaw[0] if yaw else away, "map" if "map" in self.scenario else "odom")

    def accepted(self, to: PoseStamped) -> Goal | None:
        """Nav2 serves the action before it takes goals."""
        self.check_alive()
        if not self.ros.node.count_publishers("navigate_to_pose/_action/status"):
            return None
        goal = self.ros.navigate(to)
        return goal if goal.handle.accepted else None

    def check_alive(self) -> None:
        for process in [self.simulator, *self.stack]:
            if process.child.poll() is not None:
                raise ChildProcessError(f"{shlex.join(process.command)} has ended:\n{process.output()[-1000:]}")

    def latest(self) -> list[list[float]]:
        """The last few rows of the trace: t, x, y and yaw."""
        with self.trace.open() as file:
            file.seek(max(0, self.trace.stat().st_size - 256))
            return [[float(number) for number in line.split(",")] for line in file.read().split("\n")[1:-1]]

    def ending(self) -> str | None:
        """Why the run is over, if it is. Whether the goal was reached is for a judge of the trace to say."""
        self.check_alive()
        *_, before, now = self.latest()
        goal = self.scenario["goal"]
        if "touched something" in self.simulator.output():
            return "contact"
        if len(goal) == 2 and math.dist(now[1:3], goal) < self.scenario["goal_tolerance"]:
            return "arrived"
        if now[0] >= self.time_limit:
            return "out of time"
        if self.goal.ending.done() and math.dist(before[1:], now[1:]) < RESTING * (now[0] - before[0]):
            return "arrived" if self.goal.outcome().status == GoalStatus.STATUS_SUCCEEDED else "gave up"
        return None

    def finish(self) -> dict[str, Any]:
        """Waits for the end of the run, and returns what the stack's processes took meanwhile."""
        start, used = time.monotonic(), cpu_seconds(self.stack)
        while not (ending := self.ending()):
            time.sleep(POLL)  # to read all of a stack's feedback would take a tenth of a core
            spin(0.001)
        seconds, used, memory = time.monotonic() - start, cpu_seconds(self.stack) - used, pss_mib(self.stack)
        self.simulator.end()
        return {"ending": ending, "ready": self.ready, "seconds": seconds, "cpu": 100 * used / seconds, "memory": memory}
