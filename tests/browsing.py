"""Looking at the preview's page and pointing at it, in a browser. Each wait is for a condition."""

import time

import pytest

import formspec_anim

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

PATIENCE = 60  # seconds
HEAD = "formspec_version[6]size[4,4]"  # 212 pixels a side in the window's middle, 53 in a unit
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


def eventually(page, read, wanted):
    deadline = time.monotonic() + PATIENCE
    while (value := read()) != wanted and time.monotonic() < deadline:
        page.evaluate("() => new Promise((done) => setTimeout(done, 30))")
    assert value == wanted


def pixels(page, left, top, width=1, height=1):
    # From a copy: Chromium complains in the console of a canvas that is read often.
    script = """(box) => {
        const node = document.getElementById("picture");
        if (!node.width) return "0,0,0,0";
        const copy = new OffscreenCanvas(node.width, node.height).getContext("2d");
        copy.drawImage(node, 0, 0);
        return copy.getImageData(...box).data.join();
    }"""
    text = page.evaluate(script, [left, top, width, height])
    return [int(level) for level in text.split(",")]


def shows(page, color):
    eventually(page, lambda: pixels(page, 640, 360)[:3], color)


def looks_like(page, form, box=(540, 260, 200, 200), **options):
    wanted = formspec_anim.render(form, full_window=True, **options).convert("RGBA")
    wanted = list(wanted.crop((box[0], box[1], box[0] + box[2], box[1] + box[3])).tobytes())
    eventually(page, lambda: pixels(page, *box) == wanted, True)


def rect_of(page, selector):
    script = """(selector) => {
        const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
        return [x, y, width, height];
    }"""
    return page.evaluate(script, selector)


def says(page, selector, text):
    script = "(selector) => document.querySelector(selector)?.textContent ?? ''"
    eventually(
        page, lambda: text if text in (found := page.evaluate(script, selector)) else found, text
    )


def on_screen(page, x, y):
    """Where a pixel of the game's window is."""
    left, top, width, _ = rect_of(page, "#picture")
    zoom = width / page.evaluate("() => document.getElementById('picture').width")
    return left + x * zoom + zoom // 2, top + y * zoom + zoom // 2


def point_at(page, x, y):
    page.mouse.move(*on_screen(page, x, y))


def click_at(page, x, y, **options):
    page.mouse.click(*on_screen(page, x, y), **options)


def known(page, part):
    """What the page has been told."""
    return page.evaluate("async (part) => (await import('./link.js')).known[part]", part)


def settle(page):
    page.evaluate("async () => (await import('./link.js')).synced()")


def box_of(page, text):
    """In the window, of the first element whose source has this text."""
    sources = [each["source"] for each in known(page, "form")["elements"]]
    return known(page, "boxes")[str(next(n for n, each in enumerate(sources) if text in each))][0]


def middle_of(page, text):
    left, top, right, bottom = box_of(page, text)
    return (left + right) // 2, (top + bottom) // 2


def drag(page, start, across, down, *, free=True, drop=True):
    """From a place on the screen."""
    page.mouse.move(*start)
    page.mouse.down()
    if free:
        page.keyboard.down("Control")
    page.mouse.move(start[0] + across, start[1] + down, steps=3)
    if drop:
        page.mouse.up()
    page.keyboard.up("Control")
