"""Nav2's services for its map and its costmaps."""

import math

from nav2_msgs.srv import ClearCostmapAroundPose, ClearCostmapAroundRobot, ClearCostmapExceptRegion, GetCostmap, LoadMap
from nav_msgs.msg import OccupancyGrid
from peer import LATCHED, pose, wait_until
from world import MAP, START

LETHAL, INSCRIBED = 254, 253


def cost(costmap, x, y):
    """The greatest about a place."""
    info = costmap.metadata
    col, row = (
        round((at - origin) / info.resolution) for at, origin in [(x, info.origin.position.x), (y, info.origin.position.y)]
    )
    return max(costmap.data[r * info.size_x + c] for r in (row - 1, row) for c in (col - 1, col))


def on_the_hall(ros, world, **parameters):
    world.simulate(scenario=world.mapped)
    process = world.start("all", map=world.map, initial_pose=[*START, 0.0], **parameters)
    world.ready()
    return process


def test_the_costmaps_show_the_map_the_zones_and_what_is_sensed(ros, world):
    def check(name, frame):
        def get():
            return ros.call(GetCostmap, f"{name}/get_costmap").map

        wait_until(lambda: cost(get(), 2.35, 2.1) == LETHAL, "the post")
        costmap, views = get(), ros.listen(OccupancyGrid, f"{name}/costmap", LATCHED)
        assert costmap.header.frame_id == frame
        assert [cost(costmap, *at) for at in [(1.5, 0.75), (1.5, 1.15), (1, 3.9), START]] == [LETHAL, INSCRIBED, LETHAL, 0]
        shown = wait_until(lambda: views, name)[-1]
        assert (shown.header.frame_id, shown.info.width) == (frame, costmap.metadata.size_x)
        assert {0, 99, 100} < set(shown.data)

    (ros.folder / "hall.site.yaml").write_text("keep_out: {spill: [[1, 0.5], [2, 0.5], [2, 1], [1, 1]]}")
    on_the_hall(ros, world)
    check("global_costmap", "map")
    check("local_costmap", "odom")


def test_load_map_changes_the_map_and_its_site(ros, world):
    (ros.folder / "shut.yaml").write_text(MAP.replace("[0, 0, 0]", "[0.01, 0, 0]"))
    (ros.folder / "shut.site.yaml").write_text("keep_out: {works: [[3, 0], [5, 0], [5, 4], [3, 4]]}")
    (ros.folder / "blank.yaml").write_text(MAP.replace("hall.pgm", "absent.pgm"))
    (ros.folder / "vague.yaml").write_text("{image: hall.pgm}")
    on_the_hall(ros, world)
    maps = ros.listen(OccupancyGrid, "map", LATCHED)

    def load(name):
        return ros.call(LoadMap, "map_server/load_map", map_url=str(ros.folder / name))

    assert [load(name).result for name in ["absent.yaml", "blank.yaml", "vague.yaml"]] == [1, 2, 3]
    loaded = load("shut.yaml")
    assert (loaded.result, loaded.map.info.width) == (0, 400)
    wait_until(lambda: maps and maps[-1].info.origin.position.x == 0.01, "the new map")
    assert "is in a keep-out zone" in ros.navigate(pose(4, 2, frame="map")).outcome().result.error_msg
    assert load("hall.yaml").result == 0
    world.arrives(ros.navigate(pose(4, 2, frame="map")), (4, 2))


def test_with_no_saved_map_load_map_is_refused_at_once(ros, world):
    process = world.start("localizer")
    assert ros.call(LoadMap, "map_server/load_map", map_url=str(world.map)).result == 255
    process.says("the map is not changed", "start again with map set")


def test_each_partial_clear_is_served_under_both_names(ros, world):
    process = on_the_hall(ros, world)
    for name in ["local_costmap", "global_costmap"]:
        for kind, services in [
            (ClearCostmapExceptRegion, ["clear_costmap_except_region", f"clear_except_{name}"]),
            (ClearCostmapAroundRobot, ["clear_costmap_around_robot", f"clear_around_{name}"]),
        ]:
            for service in services:
                ros.call(kind, f"{name}/{service}", reset_distance=2.0)
        for service in ["clear_costmap_around_pose", f"clear_around_pose_{name}"]:
            ros.call(ClearCostmapAroundPose, f"{name}/{service}", pose=pose(2, 2, frame="map"), reset_distance=1.0)
    assert "cleared nothing" not in process.output()
    ros.call(
        ClearCostmapAroundPose, "local_costmap/clear_costmap_around_pose", pose=pose(2, 2, frame="attic"), reset_distance=1.0
    )
    process.says("cleared nothing", "attic")
    ros.call(ClearCostmapAroundRobot, "local_costmap/clear_costmap_around_robot", reset_distance=math.nan)
    process.says("cleared nothing", "reset_distance")
