"""The report, and a suite's index."""

import re
import sqlite3
from pathlib import Path

import pytest
from bags import lab
from looking import misfits, pictures, pixels, settle, touch
from playwright.sync_api import expect

FAILED_ROBOT, FAILURES_MARK, MARK = (0xD6, 0x40, 0x40), (0xC6, 0x2F, 0x2F), (0xD9, 0x60, 0x0C)
JACKAL = "robot: jackal\nstart: [0, 0, 0]\ngoal_tolerance: 0.3\n"


@pytest.fixture(scope="module")
def walkers(modnav, tmp_path_factory):
    folder = tmp_path_factory.mktemp("walkers")
    result = modnav.json("sim", "walkers", "--report", folder / "run.html", "--trace", folder / "run.csv", status=(0, 1))
    return result | {"trace": folder / "run.csv"}


@pytest.fixture
def simulate(modnav, page, tmp_path):
    def run(scenario):
        (tmp_path / "run.yaml").write_text(scenario)
        modnav("sim", tmp_path / "run.yaml", "--report", tmp_path / "run.html", status=(0, 1))
        show(page, tmp_path / "run.html")

    return run


def show(page, path, fragment=""):
    page.goto(Path(path).as_uri() + fragment)
    expect(page.locator("#clock")).to_contain_text("/")


def now(page):
    settle(page)
    return float(page.locator("#clock").inner_text().split()[0])


def value(page, name):
    settle(page)
    return float(page.locator("figcaption span", has_text=name).locator("output").text_content())


def grid(page):
    settle(page)
    return float(re.search(r"grid (\S+) m", page.locator("#where").inner_text())[1])


@pytest.mark.parametrize("screen", ["chromium-1280", "chromium-360", "firefox-1280", "firefox-360"])
def test_it_fits_and_the_slider_moves_the_map_the_plots_and_the_sentence(page, walkers):
    show(page, walkers["report"], "#t=0")
    slider, canvases = page.locator("#slider"), "#map, #plain-plots canvas"
    first, sentence = pictures(page, canvases), page.locator("#why").inner_text()
    assert len(first) == 4
    slider.fill(str(int(slider.get_attribute("max")) // 2))
    assert now(page) == pytest.approx(walkers["time"] / 2, abs=0.1)
    assert all(a != b for a, b in zip(first, pictures(page, canvases), strict=True))
    assert page.locator("#why").inner_text() != sentence

    rows = [[float(cell) for cell in line.split(",")] for line in walkers["trace"].read_text().splitlines()[1:]]
    time = now(page)
    speeds = [row[4] for row in rows if abs(row[0] - time) < 0.06]
    assert min(speeds) - 0.05 <= value(page, "measured") <= max(speeds) + 0.05
    assert slider.bounding_box()["width"] > 300
    assert misfits(page) == []
    for entry in ("goal", "people", "weighed", "chosen"):
        expect(page.locator("#layers button", has_text=entry)).to_be_visible()


def test_the_sentence_agrees_with_the_prices_and_its_thing_is_marked(page, walkers):
    show(page, walkers["report"])
    giving_way = 0
    for step in range(0, int(page.locator("#slider").get_attribute("max")), 16):
        page.locator("#slider").fill(str(step))
        settle(page)
        sentence = page.locator("#why").inner_text()
        rows = [row.split("\t") for row in page.locator("#parts tr").all_inner_texts()]
        decisive = [row.split("\t") for row in page.locator("#parts .decisive").all_inner_texts()]
        if re.search("to (pass|keep clear)", sentence):
            assert len(decisive) == 1, sentence
            assert float(decisive[0][2]) - float(decisive[0][1]) >= max(float(row[2]) - float(row[1]) for row in rows) - 0.02
            assert pixels(page, MARK) > 50, sentence
            giving_way += decisive[0][0] == "give-way"
        if sentence.startswith("following the route"):
            assert decisive == []
    assert giving_way > 0


@pytest.mark.parametrize("screen", ["chromium-1280", "firefox-1280"])
def test_the_keyboard_alone_steps_zooms_pans_and_presses(page, walkers):
    show(page, walkers["report"], "#t=2")
    page.keyboard.press("ArrowRight")
    assert now(page) == 2.05
    page.keyboard.press("Shift+ArrowLeft")
    assert now(page) == 1.05

    page.keyboard.press("Tab")
    expect(page.locator("#map")).to_be_focused()
    whole = grid(page)
    for _ in range(3):
        page.keyboard.press("+")
    assert grid(page) < whole
    before = pictures(page, "#map")
    page.keyboard.press("ArrowRight")
    assert pictures(page, "#map") != before
    page.keyboard.press("0")
    assert (grid(page), now(page)) == (whole, 1.05)

    page.locator("#follow").focus()
    page.keyboard.press("Space")
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#play")).to_have_text("Play")
    page.select_option("#rate", "16")
    page.locator("#map").focus()
    page.keyboard.press("Space")
    expect(page.locator("#slider")).to_have_value(page.locator("#slider").get_attribute("max"))
    expect(page.locator("#play")).to_have_text("Play")


def test_the_mouse_moves_the_cursor_the_map_and_the_layers(page, walkers):
    show(page, walkers["report"])
    plot = page.locator("#plain-plots canvas").first
    plot.click(position={"x": 28 + (plot.bounding_box()["width"] - 28) * 0.25, "y": 20})
    assert now(page) == pytest.approx(0.25 * walkers["time"], abs=0.05 + walkers["time"] / 200)
    for name in ("readings", "roadmap", "route", "chosen"):
        layer = page.get_by_role("button", name=name, exact=True)
        layer.click()
        changed = pictures(page, "#map")
        layer.click()
        assert pictures(page, "#map") != changed, name
    page.hover("#map")
    whole = grid(page)
    for _ in range(4):
        page.mouse.wheel(0, -120)
    expect(page.locator("#where")).not_to_contain_text(f"grid {whole:g} m")
    page.locator("#events button").first.click()
    assert now(page) < 0.5


@pytest.mark.parametrize("screen", ["chromium-360"])
def test_a_pinch_zooms_the_map_and_a_swipe_scrolls_the_page(page, walkers):
    show(page, walkers["report"], "#t=3")
    whole = grid(page)
    touch(page, (160, 350, 60, 350), (200, 350, 300, 350))
    assert grid(page) <= whole / 4
    assert page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]
    touch(page, (180, 450, 180, 200))
    assert page.evaluate("scrollY") > 100


def test_a_collision_with_glass_is_marked_and_listed_once(page, simulate):
    simulate(JACKAL + "goal: [6, 0]\ntime_limit: 20\nobjects: [{polygon: [[3, -3], [3.1, -3], [3.1, 3], [3, 3]], glass: true}]\n")
    expect(page.locator("#verdict")).to_contain_text("collided")
    expect(page.locator("#why")).to_contain_text("touched")
    text = page.locator("body").inner_text()
    assert (text.count("collided"), text.count("touched")) == (1, 1)
    expect(page.locator("#events .failed")).to_have_text(["contact"])
    expect(page.locator("#layers button:visible", has_text="glass")).to_have_count(1)
    assert pixels(page, FAILED_ROBOT) > 100 and pixels(page, FAILURES_MARK) > 100


def test_a_shut_door_on_a_large_map_opens_on_the_blockage(page, simulate, tmp_path):
    wall, door = b"\0" * 1000, b"\0" * 894 + b"\xfe" * 12 + b"\0" * 94
    floor = (b"\0" + b"\xfe" * 998 + b"\0") * 200
    (tmp_path / "hall.pgm").write_bytes(b"P5 1000 403 255\n" + wall + floor + door + floor + wall)
    keys = "resolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (tmp_path / "hall.yaml").write_text("image: hall.pgm\n" + keys)
    shut = "obstacles: {polygons: [[[89.3, 20.1], [90.7, 20.1], [90.7, 20.2], [89.3, 20.2]]]}\n"
    simulate("robot: jackal\nmap: hall.yaml\nstart: [85, 17, 0]\ngoal: [10, 30]\ngoal_tolerance: 0.3\ntime_limit: 90\n" + shut)
    expect(page.locator("#why")).to_contain_text("no passage is open")
    assert page.locator("body").inner_text().count("gave up") == 1
    assert grid(page) <= 2 and pixels(page, FAILURES_MARK) > 100


def test_a_wrong_robot_file_is_said_first(modnav, page, tmp_path):
    robot = "radius: 0.25\nmax_speed: 2\nmax_reverse_speed: 0.5\nmax_turn_rate: 3\nmax_turn_acceleration: 6\n"
    robot += "lidars: [{pose: [0, 0, 0], fov: 4.7, beams: 360, min_range: 0.1, max_range: 30, rate: 20, noise: 0.01}]\n"
    for name, acceleration in (("true", 3), ("told", 15)):
        (tmp_path / f"{name}.yaml").write_text(f"{robot}max_acceleration: {acceleration}\n")
    modnav("sim", "demo", "--robot", tmp_path / "true.yaml", "--told", tmp_path / "told.yaml", "--report", tmp_path / "run.html")
    show(page, tmp_path / "run.html", "#t=5")
    assert re.match("mismatch: .*set max_acceleration", page.locator("body").inner_text())
    expect(page.locator("#verdict")).to_have_class("doubtful")
    expect(page.locator("#why")).to_have_text(re.compile("; slowed, since the base [^,;]*$"))
    expect(page.locator("#failure")).to_have_count(0)


def test_a_sonar_robots_start_is_no_failure(modnav, page, tmp_path):
    modnav("sim", "sonar", "--report", tmp_path / "run.html", status=(0, 1))
    show(page, tmp_path / "run.html", "#t=0")
    assert page.locator("#why").evaluate("why => why.style.borderLeftColor") != f"rgb{FAILED_ROBOT}"
    expect(page.locator("#events .failed")).to_have_count(0)


def test_a_bag_with_a_goal_opens_on_what_the_robot_would_do(modnav, page, tmp_path):
    lab.write(tmp_path / "bag", "jazzy-mcap-none")
    modnav("replay", tmp_path / "bag", "--goal=0,-1.5", "--report", tmp_path / "page.html")
    show(page, tmp_path / "page.html")
    expect(page.locator("#why")).to_contain_text("would turn right")
    assert grid(page) <= 1
    expect(page.locator("#layers button:visible", has_text="true")).to_have_count(0)
    assert value(page, "nearest obstacle") > 1.5


@pytest.mark.parametrize("screen", ["chromium-360"])
def test_a_bag_that_is_cut_short_says_so_first(modnav, page, tmp_path):
    bag = tmp_path / "cut.bag"
    lab.write(bag, "noetic-bag-none")
    bag.write_bytes(bag.read_bytes()[: bag.stat().st_size // 2])
    modnav("replay", bag, "--report", tmp_path / "page.html")
    show(page, tmp_path / "page.html")
    assert page.locator("body").inner_text().startswith("damaged: ")
    expect(page.locator("#verdict")).to_have_class("doubtful")
    assert misfits(page) == []


def test_names_from_a_bag_are_text(modnav, page, tmp_path):
    name = """</script><img src=x onerror="alert(1)"><b id='spoilt'>"""
    bag = tmp_path / "<i id=spoilt>"
    lab.write(bag, "jazzy-sqlite3-none", lidar=name)
    # With the end of the scans gone, the driver's complaint names their frame.
    with sqlite3.connect(*bag.glob("*.db3")) as db:
        laser = "(SELECT id FROM topics WHERE name = '/front/laser')"
        db.execute(f"DELETE FROM messages WHERE topic_id = {laser} AND timestamp > ?", [(lab.START + 1) * 10**9])
        db.execute("DELETE FROM messages WHERE topic_id = (SELECT id FROM topics WHERE name = '/sonar')")
    modnav("replay", bag, "--goal=0,2", "--report", tmp_path / "page.html")
    show(page, tmp_path / "page.html", "#t=3.5")
    for place in ("#why", "#events", "#notes"):
        expect(page.locator(place)).to_contain_text(name)
    expect(page.locator("h1")).to_have_text(bag.name)
    expect(page.locator("#spoilt, img")).to_have_count(0)


def test_with_no_script_it_says_why_and_lists_the_events(browsers, walkers):
    with browsers("chromium").new_page(java_script_enabled=False) as page:
        page.goto(Path(walkers["report"]).as_uri())
        text = page.locator("body").inner_text()
    assert "need JavaScript" in text and "set out for" in text and "Loading" not in text


def test_an_hours_run_is_a_small_page_that_works(modnav, page, tmp_path):
    lab.write(tmp_path / "hour", "jazzy-mcap-storage", seconds=3600)
    modnav("replay", tmp_path / "hour", "--report", tmp_path / "hour.html")
    assert (tmp_path / "hour.html").stat().st_size < 4 << 20
    show(page, tmp_path / "hour.html", "#t=1800")
    expect(page.locator("#clock")).to_have_text("30:00.00 / 60:00.0")
    assert value(page, "measured") == pytest.approx(lab.RADIUS * lab.TURN_RATE)


@pytest.mark.parametrize("screen", ["chromium-360"])
def test_a_suites_index_fits_has_the_failures_first_and_opens_at_them(modnav, page, tmp_path):
    suite = tmp_path / "suite"
    suite.mkdir()
    for name, distance in (("a near", 1), ("z #1 far", 100)):
        (suite / f"{name}.yaml").write_text(JACKAL + f"goal: [{distance}, 0]\ntime_limit: 5\n")
    modnav("bench", suite, "--report", tmp_path / "index.html")
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("tbody a")).to_have_text(["z #1 far", "a near"])
    assert misfits(page) == []
    page.click("tbody a")
    expect(page.locator("#verdict")).to_contain_text("timed out")
    expect(page.locator("#why")).to_contain_text("from the goal after 5 s")
    expect(page.locator("#clock")).to_have_text("5.00 s / 5.0 s")
    assert pixels(page, FAILED_ROBOT) > 100
    assert misfits(page) == []
    page.locator("#slider").fill("0")
    assert now(page) == 0
    page.get_by_label("Go to the failure").click()
    assert now(page) == 5
