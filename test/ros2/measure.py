"""Measures what navigation costs on ROS 2, in real time, laid out as navigation.launch.py lays it out.

Usage: test/ros2/loopback python3 test/ros2/measure.py SCENARIO.yaml [RUNS]

The simulator is a process of its own, and is not counted.
"""

import bisect
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from peer import Peer, Process, pose, spin, wait_until
from sensor_msgs.msg import LaserScan
from world import BRAIN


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


def measure(ros: Peer, path: Path, timed: bool) -> dict[str, Any]:
    """Timing the commands takes a second subscriber, which the nodes would be charged for, so it has runs of its own."""
    scenario = yaml.safe_load(path.read_text())
    x, y, *yaw = scenario["goal"]
    simulator = ros.start("sim", scenario=path)
    scans = sending_times(ros, LaserScan, "scan")
    commands = sending_times(ros, Twist, "cmd_vel") if timed else []
    diagnostics = ros.listen(DiagnosticArray, "/diagnostics")
    wait_until(lambda: scans, "the simulator")

    began = time.time()
    stack = [ros.start(nodes, scenario=path) for nodes in ("driver", BRAIN)]
    goal = ros.navigate(pose(x, y, yaw[0] if yaw else None, "map" if "map" in scenario else "odom"))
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
        "cpu": used,
        "memory": memory,
        "memory alone": pss_mib(stack),
        "delays": [commands[min(bisect.bisect(commands, scan), len(commands) - 1)] - scan for scan in driving],
    }


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def main(path: str, count: str = "1") -> None:
    runs = []
    for run in range(2 * int(count)):
        with tempfile.TemporaryDirectory() as folder:
            ros = Peer(run + 1, Path(folder))
            try:
                runs.append(measure(ros, Path(path), timed=run % 2 == 1))
            finally:
                ros.close()
    of = {key: [run[key] for run in runs] for key in runs[0]}
    delays = [1000 * delay for run in of["delays"] for delay in run]
    print(f"reached          {sum(of['reached'])} of {len(runs)}, in {statistics.mean(of['seconds']):.1f} s on average")
    print(f"ready            {spread(of['ready'], 2)} s from starting to an accepted goal and a driver with no fault")
    loads = [100 * run["cpu"] / run["seconds"] for run in runs[::2]]
    print(f"CPU              {spread(loads, 1)} % of one core while driving")
    print(
        f"PSS              {max(of['memory']):.1f} MiB; {max(of['memory alone']):.1f} MiB with no simulator to share pages with"
    )
    slow = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    print(
        f"scan to cmd_vel  {statistics.median(delays):.2f} ms, and {slow:.2f} ms at the 99th percentile, of {len(delays)} scans"
    )
    print(f"load average     {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
