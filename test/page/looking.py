"""What the tests see of a page."""

from typing import Any

from playwright.sync_api import Page

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
Colour = tuple[int, int, int]


def settle(page: Page) -> None:
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def pictures(page: Page, selector: str) -> Any:
    settle(page)
    return page.locator(selector).evaluate_all("all => all.map(canvas => canvas.toDataURL())")


def pixels(page: Page, colour: Colour) -> int:
    """How many of the map's have just that colour."""
    settle(page)
    count = """(canvas, colour) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        let count = 0;
        for (let i = 0; i < data.length; i += 4) count += data[i + 3] == 255 && colour.every((part, k) => data[i + k] == part);
        return count;
    }"""
    return int(page.locator("#map").evaluate(count, list(colour)))


def labels(page: Page) -> Any:
    """The tags on a live page's map, each as its left, top, right and bottom."""
    return page.evaluate("""() => {
        const [pen, boxes] = [byId("map").getContext("2d"), []];
        pen.roundRect = (x, y, width, height) => boxes.push([x, y, x + width, y + height]);
        connection.page.map.draw(connection.page.index);
        delete pen.roundRect;
        return boxes;
    }""")


def misfits(page: Page) -> Any:
    """What makes the page too wide, has its text cut off, or is a control that something covers."""
    settle(page)
    return page.evaluate("""() => {
        const found = [];
        if (document.documentElement.scrollWidth > window.visualViewport.width + 1) found.push("the page is too wide");
        for (const text of document.querySelectorAll("#why, #verdict, #warnings, #tools button")) {
            const over = Math.max(text.scrollHeight - text.clientHeight, text.scrollWidth - text.clientWidth);
            if (over > 1) found.push(`${text.id} is cut off`);
        }
        for (const control of document.querySelectorAll("button, input, select, a")) {
            if (!control.checkVisibility()) continue;
            control.scrollIntoView({ block: "nearest" });
            const { left, top, width, height } = control.getBoundingClientRect();
            const uppermost = document.elementFromPoint(left + width / 2, top + height / 2);
            if (!control.contains(uppermost)) found.push(`${control.outerHTML} is covered`);
        }
        scrollTo(0, 0);
        return found;
    }""")


def touch(page: Page, *fingers: tuple[float, float, float, float]) -> None:
    """Moves each finger from one place to another, through Chromium's own handling of touch."""
    steps, device = 8, page.context.new_cdp_session(page)
    for step in range(steps + 1):
        share = step / steps
        points = [{"x": x + (u - x) * share, "y": y + (v - y) * share, "id": i} for i, (x, y, u, v) in enumerate(fingers)]
        device.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
        settle(page)
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
