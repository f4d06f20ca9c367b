"""What a user does on the page."""

import json

import pytest
from playwright.sync_api import expect

from programs import run


def ask(site, *words):
    lines = run("ventral", "--server", site.address, *words, "--json").splitlines()
    return [json.loads(line) for line in lines]


def stored(site):
    return {entry["label"]: entry["views"] for entry in ask(site, "objects", "list")}


def go(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def name_it(page, label):
    go(page, "Teach")
    page.get_by_label("Name", exact=True).fill(label)


def press(page, role, name):
    """By keyboard alone: tabs until the control has the focus."""
    control = page.get_by_role(role, name=name, exact=True)
    expect(control).to_be_enabled()
    for _ in range(200):
        if control.evaluate("control => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {name}")


def drop(page, *paths):
    """As from a file manager."""
    expect(page.locator("#server")).not_to_have_text("Connecting")
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": data})


def drag(page, selector, start, end):
    """Both are in shares of the element."""
    box = page.locator(selector).bounding_box()
    for (x, y), button in (start, page.mouse.down), (end, page.mouse.up):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        button()
