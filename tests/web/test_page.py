import base64
import json

import pytest
from playwright.sync_api import expect

from programs import generate, run, server

MARKUP = '<b>"x"</b>'


def labels(site):
    lines = run("ventral", "--server", site.address, "objects", "list", "--json").splitlines()
    return [json.loads(line)["label"] for line in lines]


def press(page, role, name):
    """By keyboard alone: tabs until the control has the focus."""
    control = page.get_by_role(role, name=name, exact=True)
    expect(control).to_be_visible()
    for _ in range(30):
        if control.evaluate("control => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {name}")


def drop(page, path, kind):
    script = """([name, type, base64]) => {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name, { type }));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, [path.name, kind, base64.b64encode(path.read_bytes()).decode()])


def test_an_object_is_taught_boxed_renamed_and_deleted_by_keyboard(site, visit, shoot):
    page = visit()
    expect(page.locator("#rate")).to_contain_text("frames/s")
    shoot(page, "live-empty")
    press(page, "link", "Teach your first object")
    page.get_by_label("Name", exact=True).press_sequentially("vase")
    page.keyboard.press("Enter")
    expect(page.locator("#cue")).to_contain_text("Turn it")
    page.wait_for_timeout(3000)
    shoot(page, "teach-recording")
    expect(page.get_by_role("dialog")).to_contain_text("views of “vase”")
    shoot(page, "teach-review")
    assert labels(site) == []
    press(page, "button", "Keep")
    expect(page.locator(".box")).to_contain_text("vase")

    press(page, "link", "Inside")
    expect(page.get_by_role("img", name="V4 activity")).to_be_visible()
    shoot(page, "inside")

    press(page, "link", "Objects")
    press(page, "button", "Rename")
    page.keyboard.type(MARKUP)
    shoot(page, "rename")
    page.keyboard.press("Enter")
    expect(page.locator("#objects h2")).to_have_text(MARKUP)
    assert labels(site) == [MARKUP]
    press(page, "link", "Live")
    expect(page.locator(".box")).to_contain_text(MARKUP)
    assert page.locator("b").count() == 0

    press(page, "link", "Objects")
    press(page, "button", "Delete")
    shoot(page, "delete")
    page.keyboard.press("Enter")  # The focus starts on Cancel.
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert labels(site) == [MARKUP]
    press(page, "button", "Delete")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No objects yet", exact=True)).to_be_visible()
    shoot(page, "objects-empty")
    assert labels(site) == []


def test_dropped_files_are_searched_and_taught_without_a_camera(site, visit, shoot, tmp_path):
    for label, solid in ("can", 14), ("carton", 3), ("bottle", 28):
        video = generate("turn", tmp_path / f"{label}.webm", solid, 48)
        if label != "bottle":
            run("ventral-trainer", "enroll", "--server", site.address, label, video)
    page = visit(camera="absent")
    expect(page.get_by_text("No camera found")).to_be_visible()
    shoot(page, "no-camera")

    drop(page, video, "video/webm")
    page.get_by_role("link", name="Teach", exact=True).click()
    page.get_by_label("Name", exact=True).fill("bottle")
    for answer in "Discard", "Keep":
        assert labels(site) == ["can", "carton"]
        page.get_by_role("button", name="Teach from this file").click()
        page.get_by_role("button", name=answer).click()
    expect(page.locator(".box")).to_contain_text("bottle")

    drop(page, generate("scene", tmp_path / "shelf.jpg", 3, 28, 14), "image/jpeg")
    expect(page.locator("#seen strong")).to_have_text(["bottle", "can", "carton"])
    shoot(page, "live")
    page.get_by_role("link", name="Objects").click()
    expect(page.locator("#objects img[src]")).to_have_count(3)
    shoot(page, "objects")
    page.locator("[data-action=views]").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    shoot(page, "views")
    before = page.locator("#view-list li").count()
    page.get_by_role("button", name="Delete view 1", exact=True).click()
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("[data-action=views]").first).to_have_text(f"{before - 1} views")
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 360, "height": 640})
    for view in "Objects", "Live", "Inside", "Teach":
        page.get_by_role("link", name=view, exact=True).click()
        page.wait_for_timeout(700)
        shoot(page, f"narrow-{view.lower()}")


# A lighter search leaves the trainer, which yields to it, some time on a slow machine.
CAMERAS = ["--min-size", "200", "--camera", "bench={turn}", "--camera", "door=absent.mp4"]


@pytest.mark.parametrize("site", [CAMERAS], indirect=True)
def test_a_server_camera_is_taught_from_and_a_lost_server_is_found_again(site, visit, shoot, turn):
    page = visit(camera="denied")
    expect(page.get_by_text("Camera permission denied")).to_be_visible()
    shoot(page, "denied")
    page.get_by_label("Source").select_option("door")
    expect(page.locator("#notice")).to_contain_text("No such file")
    shoot(page, "camera-down")

    page.get_by_label("Source").select_option("bench")
    page.get_by_role("link", name="Teach", exact=True).click()
    page.get_by_label("Name", exact=True).fill("vase")
    page.get_by_role("button", name="Start recording").click()
    page.get_by_role("button", name="Keep").click()
    expect(page.locator(".box")).to_contain_text("vase")

    site.process.kill()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    expect(page.locator("#server")).to_have_text("No server")
    expect(page.locator(".box")).to_have_count(0)
    shoot(page, "server-down")
    with server(site.gallery, "--camera", f"bench={turn}", listen=site.address):
        expect(page.locator(".box")).to_contain_text("vase")
