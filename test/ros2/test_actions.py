"""Nav2's other actions, each once through rclpy. The tests in test/actions look at how the robot drives."""

import math
import os
from pathlib import Path
from typing import Any

import pytest
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, PoseStamped, Twist
from nav2_msgs import action, srv
from peer import Goal, Peer, pose, wait_until
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Empty
from world import START, World

DOCKING = """
docking_server:
  ros__parameters:
    dock_plugins: [charger]
    charger:
      plugin: opennav_docking::SimpleChargingDock
      use_external_detection_pose: true
      external_detection_translation_x: -0.3
      external_detection_rotation_pitch: -1.5708
      staging_x_offset: -0.5
"""

from_jazzy = pytest.mark.skipif(os.environ["ROS_DISTRO"] in ("humble", "iron"), reason="this nav2_msgs lacks the action")


def succeeds(goal: Goal) -> Any:
    outcome = goal.outcome()
    assert outcome.status == GoalStatus.STATUS_SUCCEEDED, outcome.result
    return outcome.result


def test_paths_are_computed_smoothed_and_followed(ros: Peer, world: World) -> None:
    world.simulate()
    world.start("all")
    world.ready()
    poses, holder = [pose(2, 3), pose(3, 1)], type(action.ComputePathThroughPoses.Goal().goals)
    goals = poses if holder is list else holder(goals=poses)
    through = succeeds(ros.send(action.ComputePathThroughPoses, "compute_path_through_poses", goals=goals)).path
    assert max(p.pose.position.y for p in through.poses) == pytest.approx(3, abs=0.1)

    def round_the_post():
        """Until the first scan has reached the planner, a path leads straight through it."""
        path = succeeds(ros.send(action.ComputePathToPose, "compute_path_to_pose", goal=pose(3.5, 2, 0))).path
        return path if any(abs(p.pose.position.y - 2) > 0.2 for p in path.poses) else None

    path = wait_until(round_the_post, "a path round the post")
    smooth = succeeds(ros.send(action.SmoothPath, "smooth_path", path=path, check_for_collisions=True))
    assert smooth.was_completed
    following = ros.send(action.FollowPath, "follow_path", path=smooth.path)
    world.arrives(following, (3.5, 2))
    assert following.feedback


def test_the_behaviours_move_the_robot(ros: Peer, world: World) -> None:
    world.simulate()
    world.start("all", stamped_teleop=False)
    world.ready()
    succeeds(ros.send(action.BackUp, "backup", target=Point(x=0.15), speed=0.15))
    assert world.path()[-1] == pytest.approx([START[0] - 0.15, START[1], 0], abs=0.05)
    succeeds(ros.send(action.Spin, "spin", target_yaw=1.57))
    succeeds(ros.send(action.DriveOnHeading, "drive_on_heading", target=Point(x=0.3), speed=0.3))
    assert world.path()[-1] == pytest.approx([START[0] - 0.15, START[1] + 0.3, 1.57], abs=0.15)

    joystick, push = ros.publisher(Twist, "cmd_vel_teleop"), Twist()
    push.linear.x = 0.3
    ros.node.create_timer(0.1, lambda: joystick.publish(push))
    teleop = ros.send(action.AssistedTeleop, "assisted_teleop", time_allowance=Duration(sec=600))
    world.moves()
    ros.publisher(Empty, "preempt_teleop").publish(Empty())
    succeeds(teleop)
    world.stops()


@from_jazzy
def test_a_dock_of_the_database_is_detected_entered_and_left(ros: Peer, world: World, tmp_path: Path) -> None:
    parameters, database = tmp_path / "nav2.yaml", tmp_path / "docks.yaml"
    parameters.write_text(DOCKING)
    database.write_text("docks: {elsewhere: {type: charger, pose: [9, 2, 0]}}")
    world.simulate()
    world.start("all", "--params-file", parameters, dock_database=database)
    world.ready()
    assert ros.send(action.DockRobot, "dock_robot", dock_id="home").outcome().result.error_code == 901
    database.write_text("docks: {home: {type: charger, frame: odom, pose: [1.8, 2, 0]}}")
    assert ros.call(srv.ReloadDockDatabase, "docking_server/reload_database", filepath=str(database)).success

    # Stand-ins for a marker's detector, with the marker's z axis into the dock, and for the battery.
    docked, marker = (1.7, 2.0), pose(2, 2)
    marker.pose.orientation.y = marker.pose.orientation.w = math.sqrt(0.5)
    detector, battery = ros.publisher(PoseStamped, "detected_dock_pose"), ros.publisher(BatteryState, "battery_state")

    def sense() -> None:
        detector.publish(marker)
        battery.publish(BatteryState(current=2.0 if world.distance(docked) < 0.05 else -1.0))

    ros.node.create_timer(0.1, sense)
    docking = ros.send(action.DockRobot, "dock_robot", dock_id="home")
    assert succeeds(docking).success
    assert world.distance(docked) < 0.05
    assert {2, 3} <= {feedback.state for feedback in docking.feedback}
    assert succeeds(ros.send(action.UndockRobot, "undock_robot")).success
    assert world.distance(docked) == pytest.approx(0.5, abs=0.15)


@from_jazzy
def test_gps_waypoints_are_refused_with_a_reason(ros: Peer, world: World) -> None:
    mission = world.start("mission")
    outcome = ros.send(action.FollowGPSWaypoints, "follow_gps_waypoints").outcome()
    assert outcome.status == GoalStatus.STATUS_ABORTED
    assert "no GPS waypoints" in outcome.result.error_msg
    wait_until(lambda: "refused a goal of follow_gps_waypoints" in mission.output(), "the log")
