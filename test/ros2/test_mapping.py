"""Making a map, by driving or by exploring, and coming back to it with no pose."""

import math

import pytest
import yaml
from modnav.msg import MissionStatus
from nav2_msgs.srv import SaveMap
from nav_msgs.msg import OccupancyGrid
from peer import LATCHED, pose, wait_until
from std_msgs.msg import Empty
from world import BRAIN

HOME = (1.0, 1.0)
NEXT_DOOR = (6.0, 1.2)  # out of sight from there


def start(world, **parameters):
    return [world.start(nodes, use_sim_time=True, **parameters) for nodes in ("driver", BRAIN)]


def is_free(path, x, y):
    """Reads a saved map as a map server would."""
    meta = yaml.safe_load(path.read_text())
    _, size, _, pixels = (path.parent / meta["image"]).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    col, row = (math.floor((at - corner) / meta["resolution"]) for at, corner in zip((x, y), meta["origin"], strict=False))
    return 0 <= col < width and 0 <= row < height and pixels[(height - 1 - row) * width + col] == 254


def test_drive_save_restart_with_no_pose_and_arrive(ros, world, tmp_path):
    saved = tmp_path / "flat-map.yaml"
    processes = [world.simulate(scenario=world.flat(*HOME, 0)), *start(world)]
    maps = ros.listen(OccupancyGrid, "map", LATCHED)
    world.ready()
    world.arrives(ros.navigate(pose(*NEXT_DOOR, frame="map")), NEXT_DOOR)
    assert maps
    assert ros.call(SaveMap, "map_saver/save_map", map_url=str(saved.with_suffix(""))).result
    assert is_free(saved, *HOME) and is_free(saved, *NEXT_DOOR) and not is_free(saved, 4.02, 1)
    assert not ros.call(SaveMap, "map_saver/save_map", map_url=str(saved)).result
    processes[-1].says("flat-map.yaml already exists")
    assert [process.end() for process in reversed(processes)] == [0, 0, 0]

    # The robot is switched on somewhere else, and its odometry counts from zero.
    world.simulate(scenario=world.flat(6.5, 2.0, 2.5, unknown_on=saved))
    start(world, map=saved)
    world.ready()
    world.arrives(ros.navigate(pose(*HOME, frame="map")), HOME)


def test_exploring_maps_the_flat_spares_an_old_map_and_comes_back(ros, world, tmp_path):
    old = tmp_path / "flat-map.yaml"
    old.write_text("precious")
    world.simulate(scenario=world.flat(*HOME, 0))
    statuses = ros.listen(MissionStatus, "mission_status", LATCHED)
    start(world, explore=old)
    wait_until(lambda: statuses and statuses[-1].state != MissionStatus.ACTIVE, "exploring to end", patience=240)
    assert statuses[-1].state == MissionStatus.REACHED, statuses[-1].reason
    assert world.distance(HOME) < 0.3
    assert old.read_text() == "precious"
    assert all(is_free(tmp_path / "flat-map-2.yaml", *corner) for corner in [(0.3, 3.7), (4.4, 0.3), (7.7, 0.3)])
    assert not (tmp_path / "flat-map-3.yaml").exists()


@pytest.mark.parametrize("how", ["cancel", "ctrl-c"])
def test_exploring_that_is_cut_short_stops_and_keeps_its_map(ros, world, tmp_path, how):
    saved = tmp_path / "flat-map.yaml"
    world.simulate(scenario=world.flat(*HOME, 0))
    cancel = ros.node.create_publisher(Empty, "cancel_goal", 1)
    _, brain = start(world, explore=saved)
    brain.says("exploring within 60 m")
    wait_until(cancel.get_subscription_count, "the mission to listen")
    world.moves()
    if how == "cancel":
        cancel.publish(Empty())
        brain.says("the goal was cancelled")
    else:
        assert brain.end() == 0
    brain.says("saved the map as", saved.name)
    world.stops()
    assert is_free(saved, *HOME)
