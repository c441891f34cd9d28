"""Driving on what real sensors send, in a world that is not modnav's simulator."""

import math

import pytest
from action_msgs.msg import GoalStatus
from peer import pose, wait_until
from room import ROBOT, Box, Room, Scanner
from sensor_msgs.msg import PointCloud2
from world import BRAIN

GOAL = (5, 0)
CRATE = Box((2.2, 2.8), (-0.4, 0.3))
TABLE = Box((2.0, 2.8), (-2, 0.5), (0.72, 0.78))  # fixed to the wall, with no legs
POSTS = [Box((x - 0.008, x + 0.008), (y - 0.008, y + 0.008)) for x in (-0.1, 0.1) for y in (-0.08, 0.08)]
LIDAR = Scanner("scan", height=0.2)
CAMERA = Scanner("camera", height=0.75, view=math.radians(87), beams=160, limits=(0.45, 5.0))


def start(ros, **parameters):
    return [ros.start(nodes, use_sim_time=True, **ROBOT, **parameters) for nodes in ("driver", BRAIN)]


def arrives_untouched(ros, world, room):
    world.ready()
    outcome = ros.navigate(pose(*GOAL)).outcome()
    print(f"driven {room.driven}, least clearance {room.clearance:.3f} m, at {room.pose}, by {room.now}")
    assert room.clearance > 0
    assert outcome.status == GoalStatus.STATUS_SUCCEEDED, outcome.result
    assert math.dist(room.pose[:2], GOAL) < 0.3
    assert room.driven[0] < 8


def test_posts_in_view_nan_false_beams_and_a_clock_ahead(ros, world):
    room = Room(ros, [CRATE], [Scanner("scan", height=0.2, posts=POSTS, false_share=0.003)], ahead=0.3)
    start(ros)
    arrives_untouched(ros, world, room)


def test_a_table_that_only_the_camera_sees_is_gone_round(ros, world):
    room = Room(ros, [TABLE], [LIDAR, CAMERA])
    start(ros, scan_topics="[scan, camera]")
    arrives_untouched(ros, world, room)


@pytest.mark.parametrize("publishes", [None, PointCloud2], ids=["silent", "cloud"])
def test_a_listed_topic_that_delivers_nothing_is_named_and_the_robot_stays(ros, world, publishes):
    room = Room(ros, [TABLE], [LIDAR])
    if publishes:
        ros.node.create_publisher(publishes, "camera", 1)
    driver, _ = start(ros, scan_topics="[scan, camera]")
    world.driver_says("camera")
    if publishes:
        driver.says("camera", "sensor_msgs/msg/PointCloud2")
    wait_until(lambda: any("camera" in report.message for report in world.reports("sensors")), "a report on the camera")
    outcome = ros.navigate(pose(*GOAL)).outcome()
    assert outcome.status == GoalStatus.STATUS_ABORTED
    wait_until(lambda: any("camera" in report.message for report in world.reports("mission")), "the reason")
    assert not room.driven.any()
    assert all("all sensors" not in report.message for report in world.reports("sensors"))
