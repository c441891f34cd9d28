"""The launch files and ROS's command line. The wheels have neither, so these run only on a full ROS 2."""

import os
import re
import signal

import pytest
from action_msgs.msg import GoalStatus
from ament_index_python import get_packages_with_prefixes
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import OccupancyGrid
from peer import LATCHED, answer, pose, spin, wait_until
from test_base import Base
from world import FAR, START

pytest.importorskip("launch_ros", reason="this ROS 2 has no launch")


@pytest.fixture
def rviz_arguments(ros, tmp_path):
    """Installs a stand-in for rviz2 that notes its arguments."""
    prefix, said = tmp_path / "prefix", tmp_path / "said"
    files = {"share/ament_index/resource_index/packages/rviz2": "", "lib/rviz2/rviz2": f'#!/bin/sh\necho "$@" >{said}\n'}
    for name, text in files.items():
        (prefix / name).parent.mkdir(parents=True)
        (prefix / name).write_text(text)
        (prefix / name).chmod(0o755)
    ros.environment["AMENT_PREFIX_PATH"] = f"{prefix}:{ros.environment['AMENT_PREFIX_PATH']}"
    return lambda launched: launched.says("rviz2", "finished cleanly") and said.read_text()


def launch(ros, file, **arguments):
    words = [f"{name}:={value}" for name, value in arguments.items()]
    return ros.run("ros2", "launch", "modnav", f"{file}.launch.py", *words, PYTHONUNBUFFERED="1")


def ros2(ros, *words):
    command = ros.run("ros2", *words)
    assert command.status() == 0
    return command.output()


def test_the_simulator_in_a_namespace_obeys_the_command_line(ros, world, tmp_path):
    recording = tmp_path / "run.mcap"
    launched = launch(ros, "sim", scenario=world.mapped, trace=world.trace(), namespace="lab", record=recording)
    world.ready()
    discovery = ["--no-daemon", "--spin-time", "5"]
    assert "successful" in ros2(ros, "param", "set", *discovery, "/lab/mission", "goal_tolerance", "0.15")
    assert "goal_tolerance: 0.15" in ros2(ros, "param", "dump", *discovery, "/lab/mission")
    assert "state: 0" in ros2(ros, "topic", "echo", *discovery, "--once", "/lab/mission_status")
    goal = "{pose: {header: {frame_id: map}, pose: {position: {x: 4, y: 2}}}}"
    assert "SUCCEEDED" in ros2(ros, "action", "send_goal", "/lab/navigate_to_pose", "nav2_msgs/action/NavigateToPose", goal)
    assert world.distance((4, 2)) < 0.25
    assert launched.end() == 0
    assert launched.output().count("finished cleanly") == 4
    info = ros.run("modnav", "info", recording)
    info.says("/decision")


@pytest.mark.parametrize("composed", [True, False])
def test_field_report_02_a_killed_driver_is_restarted_and_ctrl_c_ends_with_zero(ros, world, composed):
    base = Base(ros)
    launched = launch(ros, "navigation", robot=world.robot, use_composition=composed)
    world.ready()
    goal = ros.navigate(pose(*FAR))
    base.is_driven()
    os.kill(int(re.findall(r"\d+", launched.says("[driver-1]", "pid"))[-1]), signal.SIGKILL)
    # The base keeps the dead driver's command, and with no goal left, only a new driver's first zero can stop it.
    answer(goal.handle.cancel_goal_async(), "the cancel")
    base.is_left_stopped()
    world.ready()
    ros.navigate(pose(*FAR))
    base.is_driven()
    assert launched.end() == 0
    base.is_left_stopped()


def test_one_argument_explores(ros, world, tmp_path):
    saved = tmp_path / "flat-map.yaml"
    launched = launch(ros, "sim", scenario=world.flat(1, 1, 0), trace=world.trace(), explore=saved)
    launched.says("the floor is mapped")
    launched.says("explored the floor, and came back")
    assert world.distance((1, 1)) < 0.3
    assert max(x for x, _, _ in world.path()) > 4
    assert saved.with_suffix(".pgm").exists()
    assert launched.end() == 0


def test_an_explorer_that_dies_does_not_set_off_again(ros, world, tmp_path):
    launched = launch(ros, "sim", scenario=world.flat(1, 1, 0), trace=world.trace(), explore=tmp_path / "flat-map.yaml")
    launched.says("exploring within")
    world.moves()
    os.kill(int(re.findall(r"\d+", launched.says("[modnav-2]", "pid"))[-1]), signal.SIGKILL)
    launched.says("[modnav-2]", "died")
    world.stops()
    spin(2)
    assert launched.output().count("process started") == 3


@pytest.mark.parametrize("argument", ["params_file", "keepout_mask"])
def test_bad_input_fails_the_launch(ros, world, argument):
    launched = launch(ros, "navigation", robot=world.robot, **{argument: "absent.yaml"})
    launched.says("modnav: absent.yaml")
    assert launched.status() == 1
    assert launched.output().count("process started") == 2


def test_the_base_may_take_its_commands_on_another_topic(ros, world):
    Base(ros, takes=None)
    commands = ros.listen(TwistStamped, "wheels/cmd_vel")
    launch(ros, "navigation", robot=world.robot, cmd_vel_topic="wheels/cmd_vel")
    world.ready()
    ros.navigate(pose(*FAR))
    wait_until(lambda: commands and commands[-1].twist.linear.x > 0, "a command to drive")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"use_speed_zones": True}, "give speed_mask"),
        ({"trace": "run", "record": "./run"}, "would both write"),
    ],
)
def test_arguments_that_cannot_be_honoured_fail_the_launch(ros, arguments, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    launched = launch(ros, "sim", **arguments)
    launched.says(complaint)
    assert launched.status() == 1
    assert "process started" not in launched.output()


def test_a_simulator_that_fails_fails_the_launch(ros, world, tmp_path):
    launched = launch(ros, "sim", scenario=world.unmapped, trace=tmp_path / "absent" / "trace.csv")
    launched.says("modnav: parameter trace")
    assert launched.status() == 1


@pytest.mark.parametrize(
    ("parameters", "frame"),
    [
        ("/lab/**: {ros__parameters: {localization: none, odom_frame: lab/odom}}", "lab/odom"),
        ("/**: {ros__parameters: {localization: external, map_frame: world}}", "world"),
        ("/other/**:\n  ros__parameters:\n    localization: none", "map"),
    ],
)
def test_rviz_is_fixed_in_the_frame_that_goals_are_kept_in(ros, world, tmp_path, rviz_arguments, parameters, frame):
    file = tmp_path / "parameters.yaml"
    file.write_text(parameters)
    launched = launch(ros, "navigation", robot=world.robot, params_file=file, namespace="lab", rviz=True)
    assert f" -f {frame} " in rviz_arguments(launched)


INCLUDING = """
from ament_index_python import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import PushRosNamespace, SetParameter, SetParametersFromFile

def generate_launch_description():
    ours = PythonLaunchDescriptionSource(get_package_share_directory("modnav") + "/launch/navigation.launch.py")
    scope = [PushRosNamespace("lab"), SetParameter("robot", "jackal"), SetParametersFromFile(__file__ + ".yaml")]
    return LaunchDescription([*scope, IncludeLaunchDescription(ours)])
"""


def test_rviz_heeds_what_an_including_launch_file_sets(ros, tmp_path, rviz_arguments):
    (tmp_path / "lab.launch.py").write_text(INCLUDING)
    (tmp_path / "lab.launch.py.yaml").write_text("/lab/**: {ros__parameters: {localization: none, odom_frame: wheels}}")
    launched = ros.run("ros2", "launch", tmp_path / "lab.launch.py", "rviz:=true", PYTHONUNBUFFERED="1")
    launched.says("ready for a goal: jackal", "in wheels")
    assert " -f wheels " in rviz_arguments(launched)


def test_the_simulator_is_the_robot_that_the_parameter_file_names(ros, tmp_path):
    file = tmp_path / "parameters.yaml"
    file.write_text("/lab/**: {ros__parameters: {robot: turtlebot3}}")
    assert "turtlebot3" in launch(ros, "sim", params_file=file, namespace="lab").says("simulating")


def test_slam_toolbox_maps_the_way_to_a_goal_in_a_namespace(ros, world, tmp_path):
    if "slam_toolbox" not in get_packages_with_prefixes():
        pytest.skip("slam_toolbox is not installed")
    tuned = tmp_path / "slam.yaml"
    tuned.write_text("slam_toolbox: {ros__parameters: {base_frame: base_footprint, resolution: 0.1, max_laser_range: 7}}")
    arguments = {"namespace": "lab", "slam": True, "slam_params_file": tuned}
    launched = launch(ros, "sim", scenario=world.unmapped, trace=world.trace(), **arguments)
    maps = ros.listen(OccupancyGrid, "/lab/map", LATCHED)
    assert wait_until(lambda: maps, "a map")[0].info.resolution == pytest.approx(0.1)
    world.ready()
    assert ros.navigate(pose(12, 2, frame="map"), "/lab").outcome().status == GoalStatus.STATUS_SUCCEEDED
    assert world.distance((12, 2)) < 1  # SLAM cannot tell how far it has come along a bare hall
    wait_until(lambda: maps[-1].info.width > maps[0].info.width, "the map to grow")
    assert launched.end() == 0


COMMANDER = """
import sys, rclpy
from nav2_simple_commander.robot_navigator import BasicNavigator
from peer import pose
rclpy.init()
navigator = BasicNavigator()
navigator.setInitialPose(pose(1, 2, 0, "map"))
navigator.waitUntilNav2Active()
there, back = pose(1.5, 3, 0, sys.argv[1]), pose(1, 2, 0, sys.argv[1])
for call, argument in [("goToPose", there), ("goThroughPoses", [back, there]), ("followWaypoints", [back])]:
    getattr(navigator, call)(argument)
    while not navigator.isTaskComplete():
        pass
    print(call, navigator.getResult())
navigator.clearAllCostmaps()
navigator.lifecycleShutdown()
"""


@pytest.mark.parametrize("mapped", [True, False])
def test_field_report_22_nav2s_own_commander(ros, world, mapped):
    pytest.importorskip("nav2_simple_commander")
    world.simulate(scenario=world.mapped)
    launch(ros, "navigation", robot=world.robot, **({"map": world.map} if mapped else {}))
    path = os.pathsep.join([os.path.dirname(__file__), ros.environment["PYTHONPATH"]])
    script = ros.run("python3", "-c", COMMANDER, "map" if mapped else "odom", PYTHONPATH=path)
    assert script.status() == 0
    assert script.output().count("TaskResult.SUCCEEDED") == 3
    assert world.distance(START) < 0.3
