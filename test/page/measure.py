"""Measures how far behind the live page is, and what opening a report takes, in headless Chromium.

Usage: python3 test/page/measure.py MODNAV REPORT.html
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from looking import QUIET
from playwright.sync_api import Browser, sync_playwright

# At each refresh of the screen: how long ago the robot's side took the moment that is drawn.
AGES = """seconds => new Promise(done => {
    const ages = [], take = connection.take.bind(connection), until = Date.now() + 1000 * seconds;
    let latest, drawn;
    connection.take = parts => take(parts, (latest = parts.now.stamp));
    const frame = connection.page.frame.bind(connection.page);
    connection.page.frame = () => frame((drawn = latest));
    const look = () => {
        if (drawn) ages.push((Date.now() - drawn) / 1000);
        if (Date.now() < until) requestAnimationFrame(look);
        else done(ages);
    };
    look();
})"""


def lag(browser: Browser, program: str) -> None:
    robot = subprocess.Popen([program, "sim", "walkers", "--serve", "127.0.0.1:0"], stderr=subprocess.PIPE, text=True)
    try:
        with browser.new_page() as page:
            page.goto(next(iter(robot.stderr or [])).split()[1])
            page.wait_for_selector("#verdict.passed")
            ages = page.evaluate(AGES, 10)
    finally:
        robot.send_signal(signal.SIGINT)
        robot.wait()
    print(f"behind  {statistics.median(ages):.3f} s, and {statistics.quantiles(ages, n=100)[94]:.3f} s at the 95th percentile")


def opening(browser: Browser, report: Path) -> None:
    session = browser.new_browser_cdp_session()

    def cpu() -> float:
        return float(sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"]))

    with browser.new_page() as page:
        began, used = time.monotonic(), cpu()
        page.goto(report.resolve().as_uri())
        page.wait_for_selector("#clock:has-text('/')")
        print(f"opens   in {time.monotonic() - began:.2f} s, with {cpu() - used:.2f} s of CPU")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        opening(chromium, Path(sys.argv[2]))
        lag(chromium, sys.argv[1])
    print(f"load    {os.getloadavg()[0]:.1f}")
