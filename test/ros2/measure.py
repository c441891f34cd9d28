"""Measures what navigation costs on ROS 2, in real time. The simulator is not counted.

Usage: test/ros2/loopback python3 test/ros2/measure.py SCENARIO.yaml [RUNS [COMMAND...]]

Each COMMAND starts some other stack, as trial.py describes. It takes turns with modnav, so that both meet the same load.
"""

import bisect
import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist
from peer import Peer, spin
from sensor_msgs.msg import LaserScan
from trial import Trial

DOMAINS = itertools.cycle(range(1, 101))


def sending_times(ros: Peer, kind: type, topic: str) -> list[float]:
    """The middleware notes when each message was published, so this process's own delays do not count."""
    times: list[float] = []
    ros.node.create_subscription(kind, topic, lambda _, info: times.append(info["source_timestamp"] / 1e9), 100_000, raw=True)
    return times


def measure(ros: Peer, path: Path, timed: bool = False, other: str = "") -> dict[str, Any]:
    """Timing the commands takes a second subscriber, which the nodes would be charged for, so it has runs of its own."""
    trial = Trial(ros, path, ros.folder / "trace.csv")
    scans = sending_times(ros, LaserScan, "scan") if timed else []
    commands = sending_times(ros, Twist, "cmd_vel") if timed else []
    trial.begin(other)
    start = time.time()
    run = trial.finish()
    spin(1)  # for the messages that are still queued
    driving = [scan for scan in scans if start + 0.5 < scan < start + run["seconds"] - 1]
    return run | {"delays": [commands[min(bisect.bisect(commands, scan), len(commands) - 1)] - scan for scan in driving]}


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def in_a_new_domain(path: str, **how: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        ros = Peer(next(DOMAINS), Path(folder))
        try:
            return measure(ros, Path(path), **how)
        finally:
            ros.close()


def report(name: str, runs: list[dict[str, Any]], ours: list[dict[str, Any]] | None = None) -> None:
    print(f"\n{name}")
    print(f"arrived          {sum(run['ending'] == 'arrived' for run in runs)} of {len(runs)}")
    for key, label, unit in [
        ("ready", "ready", "s from starting to an accepted goal"),
        ("seconds", "driving", "s"),
        ("cpu", "CPU", "% of one core while driving"),
        ("memory", "PSS", "MiB at the end"),
    ]:
        line = f"{label:16} {spread([run[key] for run in runs], 1)} {unit}"
        if ours:
            line += f"; modnav takes {spread([a[key] / b[key] for a, b in zip(ours, runs, strict=True)], 2)} times that"
        print(line)


def main(path: str, count: str = "1", *commands: str) -> None:
    ours: list[dict[str, Any]] = []
    others: dict[str, list[dict[str, Any]]] = {command: [] for command in commands}
    for _ in range(int(count)):
        ours.append(in_a_new_domain(path))
        for command, theirs in others.items():
            theirs.append(in_a_new_domain(path, other=command))
    delays = [1000 * delay for delay in in_a_new_domain(path, timed=True)["delays"]]
    slow = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    report("modnav", ours)
    print(f"scan to cmd_vel  {statistics.median(delays):.2f} ms, and {slow:.2f} at the 99th percentile, of {len(delays)} scans")
    for command, theirs in others.items():
        report(command, theirs, ours)
    print(f"\nload average     {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
