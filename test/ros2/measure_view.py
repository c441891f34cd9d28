"""Measures what the live page costs the stack on ROS 2, laid out as navigation.launch.py lays it out.

Usage: test/ros2/loopback python3 test/ros2/measure_view.py SCENARIO X Y [RUNS]

Each run drives to X, Y three times: with no view node, with one that nobody watches, and with one viewer.
"""

import statistics
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from measure import DOMAINS, spread
from peer import Peer, pose, wait_until
from trial import cpu_seconds
from world import BRAIN

WAYS = ["no view node", "nobody looking", "one viewer"]


def watch(link: str, sizes: list[int]) -> None:
    with urllib.request.urlopen(link + "stream") as stream:
        for line in stream:
            sizes.append(len(line))


def load(ros: Peer, scenario: str, x: float, y: float, way: str) -> float:
    diagnostics = ros.listen(DiagnosticArray, "/diagnostics")
    ros.start("sim", scenario=scenario)
    groups = ["driver", BRAIN if way == WAYS[0] else BRAIN + " view"]
    stack = [ros.start(nodes, scenario=scenario, view_address="127.0.0.1:0") for nodes in groups]
    wait_until(lambda: any(s.message == "ready to drive" for a in diagnostics for s in a.status), "the driver")
    if way == WAYS[2]:
        sizes: list[int] = []
        threading.Thread(target=watch, args=(stack[1].says("the live page is at").split()[-1], sizes), daemon=True).start()
        wait_until(lambda: sizes, "the stream")
    goal = ros.navigate(pose(x, y, None, "map"))
    start, used = time.time(), cpu_seconds(stack)
    goal.outcome()
    share = 100 * (cpu_seconds(stack) - used) / (time.time() - start)
    stack[1].end()
    return share


def main(scenario: str, x: str, y: str, count: str = "1") -> None:
    threading.excepthook = lambda _: None  # the stream ends with the stack
    loads: dict[str, list[float]] = {way: [] for way in WAYS}
    for way in WAYS * int(count):
        with tempfile.TemporaryDirectory() as folder:
            ros = Peer(next(DOMAINS), Path(folder))
            try:
                loads[way].append(load(ros, scenario, float(x), float(y), way))
            finally:
                ros.close()
    for way, shares in loads.items():
        ratio = statistics.median(shares) / statistics.median(loads[WAYS[0]])
        print(f"{way:15} {spread(shares, 2)} % of one core, {ratio:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
