"""Times the actions and services, from a client's call to its answer.

Usage: test/ros2/loopback python3 test/ros2/measure_actions.py SCENARIO.yaml [COMMAND...]

The scenario has a map. Each COMMAND starts some other stack, as trial.py describes. The times include rclpy's own.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point
from measure import DOMAINS
from nav2_msgs import action, srv
from peer import PATIENCE, Peer, pose, spin, wait_until
from rclpy.action import ActionClient
from trial import Trial

CALLS = 15


class Caller:
    """Waits for each answer without polling, which would round the times."""

    def __init__(self, ros: Peer) -> None:
        self.ros = ros
        self.times: dict[str, float] = {}

    def answer(self, future: Any) -> Any:
        self.ros.executor.spin_until_future_complete(future, PATIENCE)
        return future.result()

    def repeat(self, name: str, call: Callable[[], Any], tidy: Callable[[Any], None] = lambda _: None) -> Any:
        seconds = []
        for _ in range(CALLS):
            began = time.perf_counter()
            result = call()
            seconds.append(time.perf_counter() - began)
            tidy(result)
        self.times[name] = 1000 * statistics.median(seconds)
        return result

    def client(self, kind: Any, name: str) -> ActionClient:
        self.ros.actions[name] = self.ros.actions.get(name) or ActionClient(self.ros.node, kind, name)
        wait_until(self.ros.actions[name].server_is_ready, name)
        return self.ros.actions[name]

    def finish(self, kind: Any, name: str, **fields: object) -> Any:
        client, goal = self.client(kind, name), kind.Goal(**fields)
        outcome = self.repeat(name, lambda: self.answer(self.answer(client.send_goal_async(goal)).get_result_async()))
        if outcome.status != GoalStatus.STATUS_SUCCEEDED:
            raise RuntimeError(f"{name} failed: {outcome.result}")
        return outcome.result

    def begin(self, kind: Any, name: str, **fields: object) -> None:
        """Times the acceptance of a goal that moves the robot, and cancels it."""
        client, goal = self.client(kind, name), kind.Goal(**fields)
        self.repeat(f"{name}, accepted", lambda: self.answer(client.send_goal_async(goal)), self.cancel)

    def cancel(self, handle: Any) -> None:
        self.answer(handle.cancel_goal_async())
        self.answer(handle.get_result_async())

    def call(self, kind: Any, name: str) -> None:
        client = self.ros.node.create_client(kind, name)
        wait_until(client.service_is_ready, name)
        self.repeat(name, lambda: self.answer(client.call_async(kind.Request())))


def measure(ros: Peer, path: Path, other: str) -> dict[str, float]:
    trial, caller = Trial(ros, path, ros.folder / "trace.csv"), Caller(ros)
    trial.begin(other)
    caller.cancel(trial.goal.handle)
    spin(3)  # for the costmaps to be drawn
    x, y, yaw = trial.scenario["start"]
    start, goal = pose(x, y, yaw, "map"), trial.target(needs_heading=True)
    ends = {"start": start, "use_start": True}
    route = caller.finish(action.ComputePathToPose, "compute_path_to_pose", goal=goal, **ends).path
    caller.finish(action.ComputePathThroughPoses, "compute_path_through_poses", goals=[goal, start] * 5, **ends)
    caller.finish(action.SmoothPath, "smooth_path", path=route, max_smoothing_duration=Duration(sec=5))
    caller.call(srv.GetCostmap, "global_costmap/get_costmap")
    caller.begin(action.NavigateToPose, "navigate_to_pose", pose=goal)
    caller.begin(action.FollowPath, "follow_path", path=route)
    caller.begin(action.Spin, "spin", target_yaw=1.0, time_allowance=Duration(sec=10))
    caller.begin(action.BackUp, "backup", target=Point(x=0.1), speed=0.05, time_allowance=Duration(sec=10))
    return caller.times


def main(path: str, *commands: str) -> None:
    stacks = []
    for command in ["", *commands]:
        with tempfile.TemporaryDirectory() as folder:
            ros = Peer(next(DOMAINS), Path(folder))
            try:
                stacks.append(measure(ros, Path(path), command))
            finally:
                ros.close()
    print(f"median ms of {CALLS} calls:", ", ".join(["modnav", *commands]))
    for name in stacks[0]:
        print(f"{name:32}", *(f"{times[name]:9.1f}" for times in stacks))


if __name__ == "__main__":
    main(*sys.argv[1:])
