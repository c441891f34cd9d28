"""A hall with one post, a robot for it, and the truth about where the simulator has that robot."""

import math
from pathlib import Path
from typing import Any

from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from peer import Goal, Peer, Process, wait_until

BRAIN = "fusion localizer mapper planner objective obstacle coordinator mission"
START = (1.0, 2.0)
FAR = (39.0, 2.0)  # more than half a minute away

ROBOT = """
radius: 0.2
max_speed: 1.0
max_reverse_speed: 0.3
max_turn_rate: 2.0
max_acceleration: 2.0
max_turn_acceleration: 4.0
odometry_drift: 0.001
command_timeout: 0.5
lidars:
  - {pose: [0, 0, 0], fov: 6.24828, beams: 180, min_range: 0.1, max_range: 8, rate: 10, noise: 0.005}
"""

SCENARIO = """
robot: robot.yaml
start: [1, 2, 0]
goal: [4, 2]
goal_tolerance: 0.25
time_limit: 600
obstacles:
  circles: [[2.5, 2.1, 0.15]]
"""

WALLS = """  polygons:
    - [[0, 0], [40, 0], [40, 0.1], [0, 0.1]]
    - [[0, 3.9], [40, 3.9], [40, 4], [0, 4]]
    - [[0, 0], [0.1, 0], [0.1, 4], [0, 4]]
"""

# Two rooms of different shapes, with a door at x = 4.
FLAT = """
robot: robot.yaml
goal: [2, 2]
goal_tolerance: 0.25
time_limit: 600
obstacles:
  polygons:
    - [[0, -0.1], [8, -0.1], [8, 0], [0, 0]]
    - [[0, 4], [5.5, 4], [5.5, 4.1], [0, 4.1]]
    - [[-0.1, 0], [0, 0], [0, 4], [-0.1, 4]]
    - [[8, 0], [8.1, 0], [8.1, 3], [8, 3]]
    - [[5.5, 3], [8, 3], [8, 4], [5.5, 4]]
    - [[4, 0], [4.1, 0], [4.1, 2.7], [4, 2.7]]
"""

MAP = "{image: hall.pgm, resolution: 0.1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}"


def in_namespace(namespace: str) -> list[str]:
    """What Nav2's launch files, and ours, do for a namespace."""
    return ["-r", f"__ns:={namespace}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"] if namespace else []


class World:
    def __init__(self, ros: Peer) -> None:
        self.ros, folder = ros, ros.folder
        self.robot, self.map = folder / "robot.yaml", folder / "hall.yaml"
        self.unmapped, self.mapped = folder / "unmapped.yaml", folder / "mapped.yaml"
        self.robot.write_text(ROBOT)
        self.unmapped.write_text(SCENARIO + WALLS)
        self.mapped.write_text(SCENARIO + "map: hall.yaml\n")
        self.map.write_text(MAP)
        wall, row = bytes(400), b"\0" + b"\xfe" * 398 + b"\0"
        (folder / "hall.pgm").write_bytes(b"P5 400 40 255\n" + wall + row * 38 + wall)
        self.diagnostics = ros.listen(DiagnosticArray, "/diagnostics")

    def flat(self, x: float, y: float, yaw: float, unknown_on: Path | None = None) -> Path:
        """A scenario with no map, or with one on which the robot is not told where it starts."""
        path, text = self.ros.folder / "flat.yaml", FLAT + f"start: [{x}, {y}, {yaw}]\n"
        if unknown_on:
            (self.ros.folder / "open.pgm").write_bytes(b"P5 100 100 255\n" + b"\xfe" * 10_000)
            (self.ros.folder / "open.yaml").write_text("{image: open.pgm, resolution: 0.1, origin: [-1, -1, 0]}")
            text += f"map: {unknown_on}\nworld: open.yaml\nstart_known: false\n"
        path.write_text(text)
        return path

    def trace(self, namespace: str = "") -> Path:
        return self.ros.folder / f"trace{namespace.replace('/', '-')}.csv"

    def simulate(self, *arguments: object, namespace: str = "", **parameters: object) -> Process:
        given = {"scenario": self.unmapped, "trace": self.trace(namespace), **parameters}
        simulator = self.ros.start("sim", *in_namespace(namespace), *arguments, **given)
        simulator.says("simulating")
        return simulator

    def start(self, nodes: str, *arguments: object, namespace: str = "", **parameters: object) -> Process:
        return self.ros.start(nodes, *in_namespace(namespace), *arguments, **{"robot": self.robot, **parameters})

    def reports(self, name: str, since: int = 0) -> list[Any]:
        """What /diagnostics has said under a name."""
        return [s for array in self.diagnostics[since:] for s in array.status if s.name == f"modnav: {name}"]

    def driver_says(self, *phrases: str) -> Any:
        """Waits for a new report of the driver, on /diagnostics, with all the phrases."""
        seen = len(self.diagnostics)

        def report() -> Any:
            return next((s for s in self.reports("driver", seen) if all(phrase in s.message for phrase in phrases)), None)

        return wait_until(report, f"the driver to report {phrases}")

    def ready(self) -> None:
        self.driver_says("ready to drive")

    def path(self, namespace: str = "") -> list[list[float]]:
        """The true x, y and yaw, every 10 ms."""
        lines = self.trace(namespace).read_text().split("\n")[1:-1]
        return [[float(number) for number in line.split(",")[1:]] for line in lines]

    def distance(self, to: tuple[float, float], namespace: str = "") -> float:
        return math.dist(self.path(namespace)[-1][:2], to)

    def moves(self, metres: float = 0.3) -> None:
        x, y, _ = self.path()[-1]
        wait_until(lambda: self.distance((x, y)) > metres, "the robot to move")

    def stops(self) -> None:
        wait_until(lambda: (path := self.path())[-1] == path[-30], "the robot to stop")
        if any("touched something" in process.output() for process in self.ros.processes):
            raise AssertionError("the robot was stopped by a contact")

    def arrives(self, goal: Goal, at: tuple[float, float], namespace: str = "") -> None:
        outcome = goal.outcome()
        if outcome.status != GoalStatus.STATUS_SUCCEEDED or self.distance(at, namespace) > 0.3:
            raise AssertionError(f"the robot is {self.distance(at, namespace):.2f} m from the goal: {outcome}")
