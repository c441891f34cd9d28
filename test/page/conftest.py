"""The page in real browsers. Run these with .ci/page."""

import re
import shutil

import pytest
from looking import QUIET
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000  # tests wait for what they expect, so this matters only on a failure
expect.set_options(timeout=PATIENCE)


def installed(program):
    path = shutil.which(program)
    assert path, f"{program} is not on PATH"
    return path


@pytest.fixture(scope="session")
def browsers():
    """Each is started when it is first wanted. Debian's Firefox is driven by WebDriver BiDi."""
    with sync_playwright() as playwright:
        launchers = {
            "chromium": lambda: playwright.chromium.launch(executable_path=installed("chromium"), args=QUIET),
            "firefox": lambda: playwright.firefox.launch(executable_path=installed("firefox-esr"), channel="moz-firefox"),
        }
        started = {}
        yield lambda name: started.get(name) or started.setdefault(name, launchers[name]())
        for browser in started.values():
            browser.close()


@pytest.fixture
def screen():
    """The browser and its width, unless a test has others."""
    return "chromium-1280"


@pytest.fixture
def page(browsers, screen):
    """A page that must end with nothing in its console, and having asked for nothing but its own."""
    name, width = screen.split("-")
    phone = int(width) < 500
    device = {} if name == "firefox" else {"has_touch": phone, "is_mobile": phone}
    page, trouble = browsers(name).new_page(viewport={"width": int(width), "height": 740 if phone else 800}, **device), []
    page.set_default_timeout(PATIENCE)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else (trouble.append(dialog), dialog.dismiss()))
    own = r"file:.*\.html(#.*)?|data:,|http://127\.0\.0\.1:\d+/(stream|order)?"
    page.on("request", lambda request: re.fullmatch(own, request.url) or trouble.append(request.url))
    yield page
    page.close()
    assert not trouble
