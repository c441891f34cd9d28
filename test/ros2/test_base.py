"""What a base is sent, and what is said when the robot cannot move."""

import math
import signal

import pytest
from geometry_msgs.msg import TransformStamped, Twist, TwistStamped
from modnav.msg import Surroundings
from nav_msgs.msg import Odometry
from peer import LATCHED, answer, pose, spin, wait_until
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage
from world import BRAIN, FAR

STOP = Twist()


class Base:
    """A robot in an empty field, which never moves and has no timeout. It only keeps the commands that it is sent."""

    def __init__(self, ros, frame="base_link", takes=Twist):
        self.ros, self.frame, self.ahead = ros, frame, math.inf
        self.commands = ros.listen(takes, "cmd_vel") if takes else []
        self.odometry = ros.node.create_publisher(Odometry, "odom", 10)
        self.scans = ros.node.create_publisher(LaserScan, "scan", 10)
        ros.node.create_timer(0.05, self.tick)

    def stamp(self):
        return self.ros.node.get_clock().now().to_msg()

    def tick(self):
        odometry = Odometry(child_frame_id="base_link")
        scan = LaserScan(angle_min=-math.pi, angle_increment=math.pi / 45, range_min=0.1, range_max=8.0)
        scan.ranges = [self.ahead if abs(beam - 45) < 3 else math.inf for beam in range(90)]
        odometry.header.stamp = scan.header.stamp = self.stamp()
        odometry.header.frame_id, scan.header.frame_id = "odom", self.frame
        self.odometry.publish(odometry)
        self.scans.publish(scan)

    def mount(self, frame):
        transform = TransformStamped(child_frame_id=frame)
        transform.header.frame_id = "base_link"
        self.ros.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=[transform]))

    def is_driven(self):
        wait_until(lambda: self.commands and self.commands[-1].linear.x > 0, "a command to drive")

    def is_left_stopped(self):
        """Waits for a zero after which nothing more comes for half a second."""
        counts = []

        def quiet():
            counts.append(len(self.commands))
            return len(counts) > 25 and counts[-25] == counts[-1] and self.commands[-1] == STOP

        wait_until(quiet, "a last command of zero")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda s: s.name)
def test_field_report_02_the_last_command_is_zero_after_a_signal(ros, world, how):
    base, driver, brain = Base(ros), world.start("driver"), world.start(BRAIN)
    world.ready()
    ros.navigate(pose(*FAR))
    base.is_driven()
    assert driver.end(how) == 0
    base.is_left_stopped()
    assert brain.end(how) == 0


def test_field_report_02_the_last_command_is_zero_however_a_goal_ends(ros, world):
    base, _, brain = Base(ros), world.start("driver"), world.start(BRAIN)
    world.ready()
    endings = [
        lambda goal: answer(goal.handle.cancel_goal_async(), "the cancel"),
        lambda _: ros.navigate(pose(0, 0)).outcome(),  # where it stands
        lambda _: ros.navigate(pose(0, 0, frame="nowhere")).outcome(),
        lambda _: brain.end(signal.SIGKILL),
    ]
    for end in endings:
        goal = ros.navigate(pose(*FAR))
        base.is_driven()
        end(goal)
        wait_until(lambda: base.commands[-1] == STOP, "a command to stop")
        if brain.child.poll() is None:
            base.is_left_stopped()
    world.driver_says("silent")
    assert base.commands[-1] == STOP


def test_a_base_with_a_timeout_stops_when_the_driver_is_killed_and_drives_on_with_the_next(ros, world):
    world.simulate()
    driver, _ = world.start("driver"), world.start(BRAIN)
    world.ready()
    ros.navigate(pose(*FAR))
    world.moves(2.5)
    driver.end(signal.SIGKILL)
    world.stops()
    world.start("driver")
    world.ready()
    ros.navigate(pose(*FAR))
    world.moves()


def test_a_new_driver_stops_a_base_that_holds_a_dead_ones_command(ros, world):
    base, killed = Base(ros), world.start("all")
    world.ready()
    ros.navigate(pose(*FAR))
    base.is_driven()
    killed.end(signal.SIGKILL)
    spin(0.5)
    base.commands.clear()
    world.start("driver")
    assert wait_until(lambda: base.commands, "a command")[0] == STOP


@pytest.mark.parametrize("kind", ["twist", "twist_stamped"])
def test_field_report_18_either_type_of_base_moves(ros, world, kind):
    world.start("all")
    world.driver_says("nothing subscribes to cmd_vel")
    world.simulate(listens_for=kind)
    world.ready()
    ros.navigate(pose(*FAR))
    world.moves()


@pytest.mark.parametrize("takes", [Twist, TwistStamped])
def test_a_base_on_another_topic_is_found_with_its_type(ros, world, takes):
    Base(ros, takes=None)
    world.start("all", cmd_vel_topic="commands/velocity")
    world.driver_says("nothing subscribes to commands/velocity")
    commands = ros.listen(takes, "commands/velocity")
    world.ready()
    ros.navigate(pose(*FAR))
    wait_until(lambda: commands and getattr(commands[-1], "twist", commands[-1]).linear.x > 0, "a command to drive")


def test_field_report_18_no_base_or_a_wrong_override_is_named(ros, world):
    Base(ros, takes=None)
    stack = world.start("all", cmd_vel_type="twist")
    stack.says("cannot move", "nothing subscribes to cmd_vel")
    ros.listen(TwistStamped, "cmd_vel")
    world.driver_says("takes TwistStamped", "cmd_vel_type")


def test_stamped_commands_have_the_time_and_the_base_frame(ros, world):
    base = Base(ros, takes=TwistStamped)
    world.start("all")
    header = wait_until(lambda: base.commands, "a command")[0].header
    assert header.frame_id == "base_link"
    assert header.stamp.sec == pytest.approx(base.stamp().sec, abs=100)


def test_field_report_25_a_missing_static_transform_is_named_and_awaited(ros, world):
    base = Base(ros, frame="laser")
    world.start("all").says("cannot move", '"laser"')
    base.mount("laser")
    world.ready()
    ros.navigate(pose(*FAR))
    base.is_driven()


def test_field_report_27_a_scoped_frame_is_named_with_the_known_ones(ros, world):
    Base(ros, frame="diff_drive/lidar_link/gpu_lidar").mount("lidar_link")
    stack = world.start("all")
    world.driver_says('"diff_drive/lidar_link/gpu_lidar"', "base_link", " lidar_link")
    stack.says("diff_drive/lidar_link/gpu_lidar")


class Replay(Base):
    """The same robot in a recording that is played with its clock."""

    def __init__(self, ros):
        self.clock, self.now = ros.node.create_publisher(Clock, "/clock", 1), Clock()
        self.seek(1000)
        super().__init__(ros)

    def seek(self, seconds):
        self.ticks = seconds * 20

    def stamp(self):
        self.now.clock.sec, self.now.clock.nanosec = divmod(self.ticks * 50_000_000, 10**9)
        self.ticks += 1
        self.clock.publish(self.now)
        return self.now.clock


def test_a_clock_that_is_absent_or_disagrees_is_named(ros, world):
    base = Base(ros)
    stack = world.start("all", use_sim_time=True)
    world.driver_says("/clock")
    stack.end()
    base.stamp = lambda: Clock().clock
    world.start("all")
    world.driver_says("use_sim_time disagree")


def test_field_report_26_each_lap_of_a_looping_recording_starts_afresh(ros, world):
    bag, pictures = Replay(ros), ros.listen(Surroundings, "surroundings")
    world.start("all", use_sim_time=True)
    for lap in range(3):
        bag.ahead = 1.0
        wait_until(lambda: pictures and pictures[-1].points, "the obstacle")
        # NaN clears nothing, so only the jump can make fusion forget the obstacle.
        bag.ahead, start = math.nan, 900 - 100 * lap
        sent = bag.ticks
        wait_until(lambda s=sent: bag.ticks > s + 5, "the obstacle to leave the scans")
        assert pictures[-1].points
        bag.seek(start)
        wait_until(lambda s=start: s < pictures[-1].header.stamp.sec < s + 99, "pictures of the new lap")
        assert not pictures[-1].points
        world.ready()


def test_the_simulator_reports_no_speed_after_a_contact(ros, world):
    simulator, odometry = world.simulate(), ros.listen(Odometry, "odom")
    commands, ahead = ros.publisher(Twist, "cmd_vel"), Twist()
    ahead.linear.x = 1.0
    wait_until(lambda: "touched something" in simulator.output() or commands.publish(ahead), "the robot to hit the post")
    assert max(message.twist.twist.linear.x for message in odometry) > 0.5
    wait_until(lambda: odometry[-1].twist.twist.linear.x == 0, "odometry that stands still")
