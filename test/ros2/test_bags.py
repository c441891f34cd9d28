"""Recording live nodes, and playing a bag into them."""

import json
import math
import signal
import subprocess
import time

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, Twist
from modnav.msg import Surroundings
from nav_msgs.msg import Odometry
from peer import PATIENCE, pose, spin
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from world import BRAIN


def test_a_live_recording_passes_the_check_though_its_recorder_is_killed(ros, world):
    kept = ros.folder / "run.mcap"
    kept.write_text("an earlier run")
    recorder = world.start("recorder", record=kept)
    recorder.says("recording to", "run-2.mcap")
    world.simulate()
    world.start("driver")
    world.start(BRAIN)
    world.ready()
    world.arrives(ros.navigate(pose(8, 2)), (8, 2))
    recorder.end(signal.SIGKILL)

    done = subprocess.run(["modnav", "replay", ros.folder / "run-2.mcap", "--check", "--json"], capture_output=True, text=True)
    print(done.stdout, done.stderr)
    check = json.loads(done.stdout)
    assert (done.returncode, check["exact"], check["differences"]) == (0, False, 0)
    assert {node["node"] for node in check["nodes"]} == {"fusion", "planner", "objective", "obstacle", "coordinator"}
    assert check["decisions"] > 50 and math.dist(check["final_pose"][:2], (8, 2)) < 1.5
    assert "killed" in check["damage"][0]
    assert kept.read_text() == "an earlier run"


class Player:
    """Stands in for ros2 bag play --clock --loop, with a bag of a robot that stands in an empty hall, at over twice its rate."""

    def __init__(self, ros):
        self.clock, self.odom = ros.node.create_publisher(Clock, "/clock", 1), ros.publisher(Odometry, "/odom")
        self.scan = ros.publisher(LaserScan, "/scan")
        self.rewind()

    def rewind(self):
        self.step = 0

    def play_until(self, condition, post=False):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.step += 1
            stamp = Time(sec=1000 + self.step // 20, nanosec=self.step % 20 * 50_000_000)
            self.clock.publish(Clock(clock=stamp))
            odometry = Odometry(child_frame_id="base_link")
            odometry.header.stamp, odometry.header.frame_id = stamp, "odom"
            self.odom.publish(odometry)
            scan = LaserScan(angle_min=-math.pi, angle_increment=math.tau / 180, range_min=0.1, range_max=8.0)
            scan.header.stamp, scan.header.frame_id = stamp, "base_link"
            # Where the post will be, the lidar tells nothing until then, so no scan could clear what was left of it.
            scan.ranges = [(0.8 if post else math.nan) if 43 <= beam <= 47 else math.inf for beam in range(180)]
            self.scan.publish(scan)
            spin(0.02)


def test_field_report_26_output_resumes_on_each_lap_with_no_leftover_obstacle(ros, world):
    world.start("all", use_sim_time=True)
    pictures, commands = ros.listen(Surroundings, "/surroundings"), ros.listen(Twist, "/cmd_vel")
    player, goals = Player(ros), ros.publisher(PoseStamped, "/goal_pose")

    def of_lap(lap):
        """A lap starts where the stamps run backwards."""
        heard = list(pictures)
        seconds = [picture.header.stamp.sec for picture in heard]
        starts = [0, *(i for i in range(1, len(heard)) if seconds[i] < seconds[i - 1])]
        return heard[starts[lap] :] if lap < len(starts) else []

    for lap in range(3):
        player.rewind()
        player.play_until(lambda lap=lap: len(of_lap(lap)) >= 5)
        assert not any(picture.points for picture in of_lap(lap))
        commands.clear()
        goals.publish(pose(5, 0))
        player.play_until(lambda: any(command.linear.x > 0 for command in commands))
        player.play_until(lambda: player.step > 200 and pictures[-1].points, post=True)
