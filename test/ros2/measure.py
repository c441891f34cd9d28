"""Measures what navigation costs on ROS 2, in real time, laid out as navigation.launch.py lays it out.

Usage: test/ros2/loopback python3 test/ros2/measure.py SCENARIO.yaml [RUNS [COMMAND...]]

The simulator is a process of its own, and is not counted. Each COMMAND becomes some other stack, as one process that
serves navigate_to_pose. It takes turns with modnav, so that both meet the same load.
"""

import bisect
import itertools
import os
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Twist
from peer import Goal, Peer, Process, pose, spin, wait_until
from sensor_msgs.msg import LaserScan
from world import BRAIN

DOMAINS = itertools.cycle(range(1, 101))


def cpu_seconds(processes: list[Process]) -> float:
    """Of all threads, in user and system mode. The clock's id is what clock_getcpuclockid gives on Linux."""
    return sum(time.clock_gettime(~process.child.pid << 3 | 2) for process in processes)


def pss_mib(processes: list[Process]) -> float:
    texts = (Path(f"/proc/{process.child.pid}/smaps_rollup").read_text() for process in processes)
    return sum(int(text.split("\nPss:")[1].split()[0]) for text in texts) / 1024


def sending_times(ros: Peer, kind: type, topic: str) -> list[float]:
    """The middleware notes when each message was published, so this process's own delays do not count."""
    times: list[float] = []
    ros.node.create_subscription(kind, topic, lambda _, info: times.append(info["source_timestamp"] / 1e9), 1000, raw=True)
    return times


def accepted(ros: Peer, to: PoseStamped) -> Goal | None:
    """Nav2 serves the action before it takes goals."""
    goal = ros.navigate(to)
    return goal if goal.handle.accepted else None


def measure(ros: Peer, path: Path, timed: bool = False, other: str = "") -> dict[str, Any]:
    """Timing the commands takes a second subscriber, which the nodes would be charged for, so it has runs of its own."""
    scenario = yaml.safe_load(path.read_text())
    x, y, *yaw = scenario["goal"]
    simulator = ros.start("sim", scenario=path)
    scans = sending_times(ros, LaserScan, "scan")
    commands = sending_times(ros, Twist, "cmd_vel") if timed else []
    diagnostics = ros.listen(DiagnosticArray, "/diagnostics")
    wait_until(lambda: scans, "the simulator")

    began = time.time()
    stack = [ros.run(*shlex.split(other))] if other else [ros.start(nodes, scenario=path) for nodes in ("driver", BRAIN)]
    to = pose(x, y, yaw[0] if yaw else None, "map" if "map" in scenario else "odom")
    goal = wait_until(lambda: accepted(ros, to), "the goal to be accepted")
    if not other:
        wait_until(lambda: any(s.message == "ready to drive" for a in diagnostics for s in a.status), "the driver")
    start, used, memory = time.time(), cpu_seconds(stack), 0.0
    while not goal.ending.done():
        memory = max(memory, pss_mib(stack))
        spin(0.5)
    end, used = time.time(), cpu_seconds(stack) - used
    simulator.end()

    driving = [scan for scan in scans if timed and start + 0.5 < scan < end - 1]
    return {
        "reached": goal.outcome().status == GoalStatus.STATUS_SUCCEEDED,
        "ready": start - began,
        "seconds": end - start,
        "cpu": 100 * used / (end - start),
        "memory": memory,
        "memory alone": pss_mib(stack),
        "delays": [commands[min(bisect.bisect(commands, scan), len(commands) - 1)] - scan for scan in driving],
    }


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def in_a_new_domain(path: str, **how: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        ros = Peer(next(DOMAINS), Path(folder))
        try:
            return measure(ros, Path(path), **how)
        finally:
            ros.close()


def compare(command: str, theirs: list[dict[str, Any]], loads: list[float]) -> None:
    shares = [load / run["cpu"] for load, run in zip(loads, theirs, strict=True)]
    print(f"\n{command}")
    print(f"reached          {sum(run['reached'] for run in theirs)} of {len(theirs)}")
    print(f"CPU              {spread([run['cpu'] for run in theirs], 1)} %; modnav takes {spread(shares, 2)} times that")
    print(f"PSS              {max(run['memory'] for run in theirs):.1f} MiB")


def main(path: str, count: str = "1", *commands: str) -> None:
    runs: list[dict[str, Any]] = []
    others: dict[str, list[dict[str, Any]]] = {command: [] for command in commands}
    for _ in range(int(count)):
        runs += [in_a_new_domain(path), in_a_new_domain(path, timed=True)]
        for command, theirs in others.items():
            theirs.append(in_a_new_domain(path, other=command))
    of = {key: [run[key] for run in runs] for key in runs[0]}
    delays = [1000 * delay for run in of["delays"] for delay in run]
    print(f"reached          {sum(of['reached'])} of {len(runs)}, in {statistics.mean(of['seconds']):.1f} s on average")
    print(f"ready            {spread(of['ready'], 2)} s from starting to an accepted goal and a driver with no fault")
    loads = of["cpu"][::2]
    print(f"CPU              {spread(loads, 1)} % of one core while driving")
    print(
        f"PSS              {max(of['memory']):.1f} MiB; {max(of['memory alone']):.1f} MiB with no simulator to share pages with"
    )
    slow = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    print(
        f"scan to cmd_vel  {statistics.median(delays):.2f} ms, and {slow:.2f} ms at the 99th percentile, of {len(delays)} scans"
    )
    print(f"load average     {os.getloadavg()[0]:.1f}")
    for command, theirs in others.items():
        compare(command, theirs, loads)


if __name__ == "__main__":
    main(*sys.argv[1:])
