"""The live page, as modnav sim --serve serves it."""

import itertools
import re
import signal
import subprocess

import pytest
from looking import labels, misfits, settle, touch
from playwright.sync_api import expect

ROOM = """
robot: jackal
start: [0, 0, 0]
goal: [0.5, 0, 0]
goal_tolerance: 0.2
time_limit: 60
obstacles:
  polygons:
    - [[-3, -3], [3, -3], [3, -2.9], [-3, -2.9]]
    - [[-3, 2.9], [3, 2.9], [3, 3], [-3, 3]]
    - [[-3, -3], [-2.9, -3], [-2.9, 3], [-3, 3]]
    - [[2.9, -3], [3, -3], [3, 3], [2.9, 3]]
"""
SITE = "# Our lab\nplaces:\n    bench:   [0, 1]  # by the window\n"


@pytest.fixture
def serve(modnav, page, tmp_path):
    """Opens the page of a robot, and returns its process."""
    started = []

    def start(scenario, *flags):
        (tmp_path / "room.yaml").write_text(scenario)
        command = [modnav.path, "sim", "room.yaml", "--serve", "127.0.0.1:0", *flags]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        page.goto(next(line.split()[1] for line in started[-1].stderr if line.startswith("open ")))
        return started[-1]

    yield start
    page.goto("about:blank")  # a browser logs a server's going
    for robot in started:
        robot.send_signal(signal.SIGCONT)
        robot.send_signal(signal.SIGINT)
        assert robot.wait() == 0


def position(page):
    return [float(number) for number in re.match(r"x (\S+), y (\S+),", page.locator("#where").text_content()).groups()]


def pixel(page, x, y):
    """Where on the screen a place on the map is."""
    page.evaluate("scrollTo(0, 0)")
    settle(page)
    box, (right, down) = page.locator("#map").bounding_box(), page.evaluate("at => connection.page.map.pixelAt(at)", [x, y])
    return box["x"] + right, box["y"] + down


def arrivals(page, count):
    expect(page.locator("#events button", has_text="reached the goal")).to_have_count(count)


@pytest.mark.parametrize("screen", ["chromium-1280", "chromium-360", "firefox-1280", "firefox-360"])
def test_a_goal_a_place_a_zone_and_the_map(page, serve, screen, tmp_path):
    site = tmp_path / "lab.site.yaml"
    site.write_text(SITE)
    serve(ROOM, "--site", site.name, "--save-map", "lab.yaml")
    press = page.touchscreen.tap if screen == "chromium-360" else page.mouse.click
    arrivals(page, 1)
    expect(page.locator("#verdict")).to_have_text("live")

    press(*pixel(page, 1.5, 0.5))
    assert misfits(page) == []
    page.click("#send")
    arrivals(page, 2)
    assert position(page) == pytest.approx([1.5, 0.5], abs=0.3)

    name = "<img src=x>: 台所"
    page.click("#place")
    press(*pixel(page, 1, 1.5))
    page.fill("#name", name)
    page.click("#send")
    expect(page.locator("#items")).to_contain_text(name)
    assert re.fullmatch(re.escape(f'{SITE}    "{name}": ') + r"\[[\d.]+, 1\.[45]\d*\]\n", site.read_text())

    page.click("#zone")
    for corner in ((-2, 1), (-1, 1), (-1, 2), (-2, 2)):
        press(*pixel(page, *corner))
    page.fill("#name", "stairs")
    page.click("#send")
    expect(page.locator("#layers button", has_text="zones")).to_be_visible()
    press(*pixel(page, -1.5, 1.5))
    page.click("#send")
    expect(page.locator("#why")).to_contain_text("keep-out zone")
    assert misfits(page) == []

    page.get_by_label(f"Remove: {name}").click()
    page.get_by_label("Remove: stairs").click()
    expect(page.locator("#items li")).to_have_count(1)
    assert site.read_text() == SITE + "keep_out:\n"
    page.click("#save")
    expect(page.locator("#said")).to_have_text("saved the map as lab.yaml")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lab.pgm", "lab.site.yaml", "lab.yaml", "room.yaml"]


@pytest.mark.parametrize("screen", ["chromium-360"])
def test_a_finger_gives_a_pose(page, serve, tmp_path):
    wall, floor = b"\0" * 60, b"\0" + b"\xfe" * 58 + b"\0"
    (tmp_path / "floor.pgm").write_bytes(b"P5 60 60 255\n" + wall + floor * 58 + wall)
    keys = "resolution: 0.1\norigin: [-3, -3, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (tmp_path / "floor.yaml").write_text("image: floor.pgm\n" + keys)
    goal = "goal: [1, 2]\ngoal_tolerance: 0.3\ntime_limit: 1\n"
    serve("robot: pioneer3\nmap: floor.yaml\nstart: [1, 1, 1.57]\nstart_known: false\n" + goal)
    expect(page.locator("#where")).to_contain_text("not known")
    page.click("#zone")
    expect(page.locator("#said")).to_contain_text("--site")
    page.click("#pose")
    touch(page, (*pixel(page, 1, 1), *pixel(page, 1, 2)))
    expect(page.locator("#heading")).to_have_value("90")
    page.click("#send")
    expect(page.locator("#where")).to_contain_text("°")
    assert position(page)[0] == pytest.approx(1, abs=0.3)


def test_the_keyboard_alone_sends_a_goal_cancels_it_and_looks_back(page, serve):
    robot = serve("robot: turtlebot3\nstart: [0, 0, 0]\ngoal: [100, 0]\ngoal_tolerance: 0.3\ntime_limit: 600\n")
    expect(page.locator("#why")).to_contain_text("to go")
    for key in ("Tab", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#send")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator("#events button", has_text="set out")).to_have_count(2)
    expect(page.locator("#draft")).to_be_hidden()
    assert re.match("left the scenario at .*another goal", next(line for line in robot.stderr if "a viewer" in line))
    page.keyboard.press("c")
    expect(page.locator("#said")).to_have_text("cancelled the goal")
    expect(page.locator("#why")).to_contain_text("cancelled")
    page.keyboard.press("Home")
    expect(page.locator("#verdict")).to_contain_text("looking back")
    expect(page.locator("#why")).not_to_contain_text("cancelled")
    page.keyboard.press("End")
    expect(page.locator("#why")).to_contain_text("cancelled")
    page.keyboard.press("c")
    expect(page.locator("#said")).to_have_text("there was no goal to cancel")


@pytest.mark.parametrize("screen", ["chromium-360"])
def test_labels_hide_no_label_or_zone_and_a_far_place_is_refused_plainly(page, serve, tmp_path):
    places = f"places: {{a: [1, -2], b: [1, -2], c: [1.1, -2], {'long' * 15}: [-1, -1]}}\n"
    (tmp_path / "lab.site.yaml").write_text(places + "keep_out: {the stairs: [[-2, 1], [-1.5, 1], [-1.5, 1.5], [-2, 1.5]]}\n")
    serve(ROOM, "--site", "lab.site.yaml")
    arrivals(page, 1)
    zone = page.evaluate("[[-2, 1.5], [-1.5, 1]].flatMap(at => connection.page.map.pixelAt(at))")
    tags = labels(page)
    assert len(tags) == 4 and max(right - left for left, _, right, _ in tags) < 200
    for a, b in itertools.combinations([zone, *tags], 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]

    page.click("#place")
    for field, text in (("#name", "far"), ("#x", "80"), ("#y", "5")):
        page.fill(field, text)
    page.click("#send")
    expect(page.locator("#said")).to_have_text("places.far is off the map")


def test_a_lost_connection_is_plain_and_mends_itself(page, serve):
    robot = serve(ROOM)
    expect(page.locator("#verdict")).to_have_text("live")
    robot.send_signal(signal.SIGSTOP)  # as when a wireless link fades, nothing says that it has gone
    expect(page.locator("#verdict")).to_have_text("connection lost")
    expect(page.locator("#why")).to_contain_text("may still be moving")
    page.click("#goal")
    expect(page.locator("#send")).to_be_disabled()
    robot.send_signal(signal.SIGCONT)
    expect(page.locator("#verdict")).to_have_text("live")
    expect(page.locator("#send")).to_be_enabled()
