"""What modnav does about the habits of ROS 2's default middleware."""

from pathlib import Path

import pytest
from rclpy.utilities import get_rmw_implementation_identifier

pytestmark = pytest.mark.skipif("fastrtps" not in get_rmw_implementation_identifier(), reason="the middleware is not Fast DDS")


@pytest.mark.parametrize(("chosen", "shares"), [("", False), ("DEFAULT", True)])
def test_shared_memory_is_used_only_by_choice(ros, world, chosen, shares):
    ros.environment["FASTDDS_BUILTIN_TRANSPORTS"] = chosen
    driver = world.start("driver")
    world.driver_says("cmd_vel")
    assert ("/dev/shm/fast" in Path(f"/proc/{driver.child.pid}/maps").read_text()) == shares
