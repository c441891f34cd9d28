"""What modnav does about the habits of ROS 2's default middleware."""

import subprocess
from pathlib import Path

import pytest
from rclpy.utilities import get_rmw_implementation_identifier

pytestmark = pytest.mark.skipif("fastrtps" not in get_rmw_implementation_identifier(), reason="the middleware is not Fast DDS")

# The process is put off the processor as soon as it has announced itself, as happens on a busy machine.
DAWDLER = """
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>
long sendto(int socket, void *bytes, long length, int flags, void *to, int to_length) {
    static int count;
    long sent = syscall(SYS_sendto, socket, bytes, length, flags, to, to_length);
    if (count++ == 0) usleep(100000);
    return sent;
}
"""

# It answers a newcomer, and otherwise announces itself once an hour.
RETICENT = """<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<participant profile_name="reticent" is_default_profile="true"><rtps><builtin><discovery_config>
<leaseDuration><sec>7200</sec></leaseDuration><leaseAnnouncement><sec>3600</sec></leaseAnnouncement>
<initialAnnouncements><count>0</count></initialAnnouncements>
</discovery_config></builtin></rtps></participant></profiles>"""


def test_a_base_that_answers_the_first_announcement_at_once_is_found(ros, world, tmp_path):
    dawdler, profiles = tmp_path / "dawdler.so", tmp_path / "reticent.xml"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", dawdler, "-xc", "-"], input=DAWDLER, text=True, check=True)
    profiles.write_text(RETICENT)
    usual = ros.environment
    ros.environment = usual | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(profiles)}
    world.simulate()
    ros.environment = usual | {"LD_PRELOAD": str(dawdler)}
    world.start("all")
    world.ready()


@pytest.mark.parametrize(("chosen", "shares"), [("", False), ("DEFAULT", True)])
def test_shared_memory_is_used_only_by_choice(ros, world, chosen, shares):
    ros.environment["FASTDDS_BUILTIN_TRANSPORTS"] = chosen
    driver = world.start("driver")
    world.driver_says("cmd_vel")
    assert ("/dev/shm/fast" in Path(f"/proc/{driver.child.pid}/maps").read_text()) == shares
