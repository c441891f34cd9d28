"""Nav2's clients against modnav's processes."""

import math
import os

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, TransformStamped
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import FollowWaypoints, NavigateThroughPoses
from nav2_msgs.srv import ClearEntireCostmap, ManageLifecycleNodes
from nav_msgs.msg import OccupancyGrid, Path
from peer import LATCHED, answer, pose, spin, wait_until
from std_srvs.srv import Empty, Trigger
from tf2_msgs.msg import TFMessage
from world import BRAIN, FAR, START


def hall(length):
    grid = OccupancyGrid()
    grid.header.frame_id = "map"
    grid.info.resolution, grid.info.width, grid.info.height = 0.1, length, 40
    grid.data = [100] * length + ([100] + [0] * (length - 1)) * 38 + [100] * length
    return grid


def locate(ros, namespace="", x=0.0):
    """Stands in for another localiser, by which the odometry's origin is at x on the map."""
    publisher = ros.node.create_publisher(TFMessage, f"{namespace}/tf", 10)
    correction = TransformStamped(child_frame_id="odom")
    correction.header.frame_id, correction.transform.translation.x = "map", x

    def publish():
        correction.header.stamp = ros.node.get_clock().now().to_msg()
        publisher.publish(TFMessage(transforms=[correction]))

    ros.node.create_timer(0.1, publish)


def test_a_goal_is_reached_with_each_node_in_its_own_process(ros, world):
    simulator = world.simulate()
    processes = [world.start(node, use_sim_time=True) for node in ["driver", *BRAIN.split()]]
    world.ready()
    goal = ros.navigate(pose(4, 2, math.pi / 2))
    world.arrives(goal, (4, 2))
    assert world.path()[-1][2] == pytest.approx(math.pi / 2, abs=0.3)
    assert min(math.dist(p[:2], (2.5, 2.1)) for p in world.path()) > 0.35, "it touched the post"
    remaining = [feedback.distance_remaining for feedback in goal.feedback]
    assert max(remaining) > 2 > 1 > remaining[-1]
    # The planner publishes on this topic too, and must hear the mission all the same.
    assert {end.node_name for end in ros.node.get_subscriptions_info_by_topic("/recheck")} == {"fusion", "planner"}
    assert [process.end() for process in [*processes, simulator]] == [0] * (len(processes) + 1)


def test_cancel_and_preemption(ros, world):
    world.simulate()
    world.start("all")
    world.ready()
    goal = ros.navigate(pose(*FAR))
    world.moves()
    assert len(answer(goal.handle.cancel_goal_async(), "the cancel").goals_canceling) == 1
    assert goal.outcome().status == GoalStatus.STATUS_CANCELED
    world.stops()

    first = ros.navigate(pose(*FAR))
    world.moves()
    second = ros.navigate(pose(*START))
    assert first.outcome().status == GoalStatus.STATUS_ABORTED
    world.arrives(second, START)

    refused = ros.navigate(pose(1, 1, frame="nowhere")).outcome()
    assert refused.status == GoalStatus.STATUS_ABORTED
    if os.environ["ROS_DISTRO"] != "humble":  # whose result is empty
        assert refused.result.error_code == 202
        assert "nowhere" in refused.result.error_msg


def test_waypoints_and_the_panels_services(ros, world):
    world.simulate()
    world.start("all")
    world.ready()
    corners = [(1, 3), (2, 3)]
    poses, holder = [pose(*c) for c in corners], type(NavigateThroughPoses.Goal().poses)  # from Kilted on, nav_msgs/Goals
    poses = poses if holder is list else holder(goals=poses)
    world.arrives(ros.send(NavigateThroughPoses, "navigate_through_poses", poses=poses), (2, 3))
    assert min(math.dist(p[:2], (1, 3)) for p in world.path()) < 0.3
    goal = ros.send(FollowWaypoints, "follow_waypoints", poses=[pose(1, 3), pose(*START)])
    world.arrives(goal, START)
    assert {feedback.current_waypoint for feedback in goal.feedback} == {0, 1}

    ros.call(ClearEntireCostmap, "global_costmap/clear_entirely_global_costmap")
    assert ros.call(Trigger, "lifecycle_manager_navigation/is_active").success
    assert ros.call(ManageLifecycleNodes, "lifecycle_manager_navigation/manage_nodes", command=1).success
    assert not ros.call(Trigger, "lifecycle_manager_navigation/is_active").success


def test_goal_pose_works_without_nav2_msgs(ros, world, tmp_path):
    # A library that cannot be loaded, found first, stands in for one that is not installed.
    (tmp_path / "libnav2_msgs__rosidl_typesupport_c.so").touch()
    world.simulate()
    libraries = f"{tmp_path}:{ros.environment['LD_LIBRARY_PATH']}"
    stack = ros.run("modnav", "node", "all", "--ros-args", "-p", f"robot:={world.robot}", LD_LIBRARY_PATH=libraries)
    stack.says("navigate_to_pose", "nav2_msgs is not installed")
    world.ready()
    ros.publisher(PoseStamped, "goal_pose").publish(pose(1.5, 3))
    wait_until(lambda: world.distance((1.5, 3)) < 0.3, "the robot to arrive")


def test_field_report_22_the_commanders_wait_ends_with_our_localizer(ros, world):
    """These are the steps of nav2_simple_commander's waitUntilNav2Active."""
    world.simulate(scenario=world.mapped)
    world.start("all", map=world.map).says("fits more than one place")
    assert ros.call(GetState, "amcl/get_state").current_state.label == "active"
    assert ros.call(Trigger, "lifecycle_manager_localization/is_active").success  # which the rviz panel asks
    located = ros.listen(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
    spin(0.5)
    assert not located, "the commander would not send its pose again"
    start = PoseWithCovarianceStamped(header=pose(*START, frame="map").header)
    start.pose.pose = pose(*START, 0).pose
    publisher = ros.publisher(PoseWithCovarianceStamped, "initialpose")
    wait_until(lambda: located or publisher.publish(start), "amcl_pose")
    assert ros.call(GetState, "bt_navigator/get_state").current_state.label == "active"
    world.arrives(ros.navigate(pose(1.5, 3, frame="map")), (1.5, 3))


def test_with_no_first_pose_the_robot_finds_itself_and_does_so_again_on_request(ros, world):
    plan = bytearray((ros.folder / "hall.pgm").read_bytes())
    for row in range(1, 9):  # a cupboard, which tells the ends of the hall apart
        first = len(plan) - 400 * row - 400 + 25
        plan[first : first + 20] = bytes(20)
    (ros.folder / "hall.pgm").write_bytes(plan)
    world.simulate(scenario=world.mapped)
    brain = world.start("all", map=world.map)
    brain.says("ready for a goal")
    world.arrives(ros.navigate(pose(5, 3, frame="map")), (5, 3))
    ros.call(Empty, "reinitialize_global_localization")
    world.arrives(ros.navigate(pose(1.5, 3, frame="map")), (1.5, 3))
    assert brain.output().count("found the robot") == 2


def test_an_initial_pose_with_no_map_is_said_to_be_ignored(ros, world):
    localizer = world.start("localizer")
    publisher = ros.publisher(PoseWithCovarianceStamped, "initialpose")
    warning = "ignored an initial pose: with no saved map"
    wait_until(lambda: warning in localizer.output() or publisher.publish(PoseWithCovarianceStamped()), "the warning")


def test_field_report_22_the_commanders_wait_ends_with_slam_whose_map_grows(ros, world):
    maps = ros.node.create_publisher(OccupancyGrid, "map", LATCHED)
    maps.publish(hall(30))  # which ends short of the goal
    locate(ros, x=0.5)
    world.simulate()
    world.start("all", localization="slam")
    assert ros.call(GetState, "amcl/get_state").current_state.label == "active"
    located = ros.listen(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
    publisher = ros.publisher(PoseWithCovarianceStamped, "initialpose")
    wait_until(lambda: located or publisher.publish(PoseWithCovarianceStamped()), "amcl_pose")
    assert ros.call(GetState, "bt_navigator/get_state").current_state.label == "active"
    world.ready()
    goal = ros.navigate(pose(4.5, 2, frame="map"))
    world.moves()
    grown = hall(100)
    grown.info.origin.position.x = -1.0
    maps.publish(grown)
    world.arrives(goal, (4, 2))


def test_field_report_23_two_namespaced_robots_share_a_map_published_before_them(ros, world):
    # A wall that only the map has shows whether a route was planned on it.
    grid = hall(100)
    for row in range(28):
        grid.data[100 * row + 60] = 100
    ros.node.create_publisher(OccupancyGrid, "/map", LATCHED).publish(grid)
    plans = {}
    for namespace in ("/one", "/two"):
        locate(ros, namespace)
        plans[namespace] = ros.listen(Path, f"{namespace}/plan")
        world.simulate(namespace=namespace)
        diagnostics = "/diagnostics:=" + ("/diagnostics" if namespace == "/one" else "diagnostics")
        world.start("all", "-r", "map:=/map", "-r", diagnostics, namespace=namespace, localization="external")
    world.ready()
    world.arrives(ros.navigate(pose(1.5, 3, frame="map"), "/one"), (1.5, 3), "/one")
    assert world.path("/two") == [[*START, 0]]
    assert not any(plan.poses for plan in plans["/two"])

    for namespace, heard in plans.items():
        ros.navigate(pose(8, 1, frame="map"), namespace)
        plan = wait_until(lambda h=heard: h and h[-1].poses and h[-1].poses[-1].pose.position.x > 7 and h[-1], "a plan")
        assert max(p.pose.position.y for p in plan.poses if p.pose.position.x > 5) > 2.8
