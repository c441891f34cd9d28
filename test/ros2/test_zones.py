"""Zones and speed limits, as Nav2's users give them."""

import math

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Twist
from nav2_msgs.msg import CostmapFilterInfo, SpeedLimit
from nav_msgs.msg import OccupancyGrid
from peer import LATCHED, pose, wait_until
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from world import FAR, START

FILTER = """
global_costmap:
  global_costmap:
    ros__parameters:
      filters: [keepout_filter]
      keepout_filter: {plugin: "nav2_costmap_2d::KeepoutFilter", filter_info_topic: keepout_info}
"""

SITE = """
places: {desk: [2, 3], back door: [4, 3], far end: [39, 2]}
routes: {post: [{place: desk, wait: 1}, back door]}
"""


def test_a_filter_in_nav2s_file_waits_for_its_mask_and_obeys_it(ros, world):
    (file := ros.folder / "nav2.yaml").write_text(FILTER)
    world.simulate()
    world.start("all", "--params-file", file)
    world.ready()
    refused = ros.navigate(pose(4, 2)).outcome()
    assert refused.status == GoalStatus.STATUS_ABORTED
    assert "nothing has arrived on keepout_info" in refused.result.error_msg

    mask = OccupancyGrid(data=[100])
    mask.header.frame_id, mask.info.resolution, mask.info.width, mask.info.height = "map", 2.0, 1, 1
    mask.info.origin.position.x, mask.info.origin.position.y = 1.6, 0.2
    ros.publisher(CostmapFilterInfo, "keepout_info", LATCHED).publish(CostmapFilterInfo(filter_mask_topic="mask", multiplier=1.0))
    ros.publisher(OccupancyGrid, "mask", LATCHED).publish(mask)
    wait_until(lambda: "is in a keep-out zone" in ros.navigate(pose(3, 1)).outcome().result.error_msg, "the mask to count")
    world.arrives(ros.navigate(pose(4.3, 1.5)), (4.3, 1.5))
    gaps = [math.hypot(max(abs(x - 2.6) - 1, 0), max(abs(y - 1.2) - 1, 0)) for x, y, _ in world.path()]
    assert min(gaps) > 0.2


def test_speed_limit_and_max_speed_slow_a_running_robot(ros, world):
    def set_max_speed(node, speed):
        parameter = Parameter("max_speed", value=speed).to_parameter_msg()
        return ros.call(SetParameters, f"{node}/set_parameters", parameters=[parameter]).results[0]

    def cruises_at(speed):
        since = len(sent)
        wait_until(lambda: len(sent) > since + 10 and max(m.linear.x for m in sent[-10:]) == pytest.approx(speed), f"{speed} m/s")

    world.simulate()
    world.start("all")
    sent, limits = ros.listen(Twist, "cmd_vel_sent"), ros.publisher(SpeedLimit, "speed_limit")
    world.ready()
    ros.navigate(pose(*FAR))
    limits.publish(SpeedLimit(percentage=True, speed_limit=30.0))
    cruises_at(0.3)
    assert set_max_speed("mission", 0.2).successful
    cruises_at(0.2)
    assert "at most the 1 that the robot started with" in set_max_speed("mission", 1.5).reason
    assert "set it on the node mission" in set_max_speed("driver", 0.1).reason
    limits.publish(SpeedLimit(speed_limit=0.0))
    assert set_max_speed("mission", 0.5).successful
    cruises_at(0.5)


def test_modnav_go_follows_a_route_and_ctrl_c_stops_the_robot(ros, world):
    (ros.folder / "hall.site.yaml").write_text(SITE)
    world.simulate(scenario=world.mapped, namespace="/lab")
    world.start("all", namespace="/lab", map=world.map, initial_pose=[*START, 0.0])
    world.ready()

    def go(*words):
        return ros.run("modnav", "go", *words, "--namespace", "lab")

    slip, route = go("pots"), go("post")
    assert (slip.status(), route.status()) == (2, 0)
    assert "did you mean post?" in slip.output()
    assert "waiting at desk for 1 s, stop 1 of 2\ndriving to back door, stop 2 of 2\npost: done in" in route.output()
    assert world.distance((4, 3), "/lab") < 0.3

    far = go("far", "end")
    wait_until(lambda: world.distance((4, 3), "/lab") > 1, "the robot to set off")
    assert far.end() == 1
    wait_until(lambda: (path := world.path("/lab"))[-1] == path[-30], "the robot to stop")
    assert world.distance(FAR, "/lab") > 5
