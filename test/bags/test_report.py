"""The report, in real Chromium."""

import re
import shutil
import sqlite3
from pathlib import Path

import lab
import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must end with nothing in its console, and having asked for nothing but local pages."""
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: re.fullmatch(r"file:.*\.html", request.url) or trouble.append(request.url))
    yield page
    page.close()
    assert not trouble


def show(page, path, fragment=""):
    page.goto(Path(path).as_uri() + fragment)
    expect(page.locator("#clock")).to_contain_text("/")


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def now(page):
    settle(page)
    return float(page.locator("#clock").inner_text().split()[0])


def pictures(page, selector):
    settle(page)
    return page.locator(selector).evaluate_all("all => all.map(canvas => canvas.toDataURL())")


def value(page, name):
    settle(page)
    return float(page.locator("figcaption span", has_text=name).locator("output").inner_text())


COLOURED = """all => all.map(canvas => {
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels.filter((red, i) => i % 4 == 0 && Math.abs(red - pixels[i + 2]) > 50).length;
})"""


def test_the_slider_moves_the_map_the_plots_and_the_sentence(page, run):
    show(page, run["report"], "#t=0")
    first, sentence = pictures(page, "main canvas"), page.locator("#why").inner_text()
    assert len(first) == 5
    assert min(page.locator("main canvas").evaluate_all(COLOURED)) > 50

    slider = page.locator("#slider")
    slider.fill(str(int(slider.get_attribute("max")) // 2))
    assert now(page) == pytest.approx(run["time"] / 2, abs=0.1)
    assert all(a != b for a, b in zip(first, pictures(page, "main canvas"), strict=True))
    assert page.locator("#why").inner_text() != sentence
    assert any(f"{name} leads" in page.locator("#why").inner_text() for name in run["wins"])

    rows = [[float(cell) for cell in line.split(",")] for line in run["trace"].read_text().splitlines()[1:]]
    time = now(page)
    speeds = [row[4] for row in rows if abs(row[0] - time) < 0.06]
    assert min(speeds) - 0.05 <= value(page, "measured") <= max(speeds) + 0.05
    assert 0 < value(page, "observability") <= 1 and 0 < value(page, "controllability") <= 1


def test_play_keys_and_the_plots_move_one_cursor(page, run):
    show(page, run["report"], "#t=2")
    assert now(page) == 2
    page.keyboard.press("ArrowRight")
    assert now(page) == 2.05
    page.keyboard.press("Shift+ArrowLeft")
    assert now(page) == 1.05

    plot = page.locator("#plots canvas").last
    box = plot.bounding_box()
    plot.click(position={"x": 34 + (box["width"] - 34) * 0.75, "y": 20})
    assert now(page) == pytest.approx(0.75 * run["time"], abs=0.05 + run["time"] / 200)

    page.locator("#events button").first.click()
    assert now(page) < 0.5
    page.select_option("#rate", "16")
    page.click("#play")
    expect(page.locator("#slider")).to_have_value(page.locator("#slider").get_attribute("max"))
    expect(page.locator("#play")).to_have_text("Play")


def test_views_and_layers_change_and_come_back(page, run):
    show(page, run["report"], "#t=3")
    (whole,) = pictures(page, "#map")
    for name in ("readings", "roadmap", "route"):
        layer = page.get_by_role("button", name=name, exact=True)
        layer.click()
        assert pictures(page, "#map") != [whole], name
        layer.click()
        assert pictures(page, "#map") == [whole], name

    def whole_plots():
        page.dblclick("#plots canvas")
        page.keyboard.press("Home")  # the click has moved the cursor too

    for selector, restore in (("#map", lambda: page.click("#fit")), ("#plots canvas", whole_plots)):
        restore()
        before = pictures(page, selector)
        page.hover(selector)
        page.mouse.wheel(0, -100)
        page.wait_for_function(
            "([selector, old]) => document.querySelector(selector).toDataURL() != old", arg=[selector, before[0]]
        )
        restore()
        assert pictures(page, selector) == before


def test_names_from_a_bag_are_text(modnav, page, tmp_path):
    name = """</script><img src=x onerror="alert(1)"><b id='spoilt'>"""
    bag = tmp_path / "<i id=spoilt>"
    lab.write(bag, "jazzy-sqlite3-none", lidar=name)
    # With the end of the scans gone, the driver's complaint names their frame.
    with sqlite3.connect(*bag.glob("*.db3")) as db:
        laser = "(SELECT id FROM topics WHERE name = '/front/laser')"
        db.execute(f"DELETE FROM messages WHERE topic_id = {laser} AND timestamp > ?", [(lab.START + 1) * 10**9])
    modnav("replay", bag, "--goal=0,2", "--report", tmp_path / "page.html")
    show(page, tmp_path / "page.html", "#t=3.5")
    for place in ("#why", "#events", "#notes"):
        expect(page.locator(place)).to_contain_text(name)
    expect(page.locator("h1")).to_have_text(bag.name)
    expect(page.locator("#spoilt, img")).to_have_count(0)


def test_an_hours_run_is_a_small_page_that_works(modnav, page, tmp_path):
    lab.write(tmp_path / "hour", "jazzy-mcap-storage", seconds=3600)
    modnav("replay", tmp_path / "hour", "--report", tmp_path / "hour.html")
    assert (tmp_path / "hour.html").stat().st_size < 4 << 20
    show(page, tmp_path / "hour.html", "#t=1800")
    expect(page.locator("#clock")).to_have_text("30:00.00 / 60:00.0")
    assert value(page, "measured") == pytest.approx(lab.RADIUS * lab.TURN_RATE)


def test_a_suites_index_has_the_failures_first_and_opens_at_them(modnav, page, tmp_path):
    suite = tmp_path / "suite"
    suite.mkdir()
    for name, distance in (("a near", 1), ("z #1 far", 100)):
        scenario = f"robot: jackal\nstart: [0, 0, 0]\ngoal: [{distance}, 0]\ngoal_tolerance: 0.5\ntime_limit: 5\n"
        (suite / f"{name}.yaml").write_text(scenario)
    modnav("bench", suite, "--report", tmp_path / "index.html")
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("tbody a")).to_have_text(["z #1 far", "a near"])
    page.click("tbody a")
    expect(page.locator("#verdict")).to_contain_text("timed out")
    expect(page.locator("#clock")).to_have_text("5.00 s / 5.0 s")
