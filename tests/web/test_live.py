import itertools
import os
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from programs import generate, run, server
from steps import ask, click, drag, drop, go, press, stored

BOX = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ventral/box.mp4")
ALL = ["bottle", "can", "carton"]


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, words)], check=True)


def test_a_click_corrects_a_detection_and_a_box_adds_a_view(site, taught, visit, shoot):
    page = visit(camera="absent")
    drop(page, taught.scene)
    expect(page.locator("#seen strong")).to_have_text(ALL)
    expect(page.locator("#outlines polygon")).to_have_count(3)
    shoot(page, "live")
    before = stored(site)

    middle = (0.5, 0.41)
    drag(page, "#picture", middle, middle)
    expect(page.get_by_role("dialog")).to_contain_text("This was taken for “bottle”")
    shoot(page, "live-correct")
    click(page, "Not this")
    expect(page.locator("#seen strong")).to_have_text(["can", "carton"])
    assert len(ask(site, "counter-examples", "list", "bottle")) == 1

    press(page, "button", "Correct can")
    press(page, "button", "Add this view")
    press(page, "button", "Keep")
    expect(page.locator("#toast")).to_contain_text("Stored 1 view of “can”")

    drag(page, "#picture", (0.35, 0.2), (0.65, 0.62))
    page.get_by_label("Add it as a view of").fill("flask")
    shoot(page, "live-missed")
    click(page, "Add this view")
    click(page, "Keep")
    expect(page.locator("#seen strong")).to_have_text(["can", "carton", "flask"])
    assert stored(site) == before | {"can": before["can"] + 1, "flask": 1}

    press(page, "button", "Mark a missed object…")
    expect(page.locator("#mark-picture")).to_be_focused()
    for key in "ArrowUp", "Shift+ArrowLeft":
        page.keyboard.press(key)
    press(page, "button", "Go on")
    expect(page.locator("#correct")).to_be_visible()


def test_files_that_no_browser_shows_work_and_replace_the_last(taught, visit, shoot, tmp_path):
    ffmpeg("-i", taught.scene, tmp_path / "shelf.tiff")
    subprocess.run(["heif-enc", taught.scene, "-o", tmp_path / "shelf.heic"], check=True)
    hevc = ["-c:v", "libx265", "-x265-params", "log-level=none:pools=none", tmp_path / "can.mov"]
    ffmpeg("-i", taught.folder / "can.webm", "-preset", "ultrafast", *hevc)
    page = visit(camera="absent")
    seen = page.locator("#seen strong")
    for name, labels in ("shelf.tiff", ALL), ("can.mov", ["can"]), ("shelf.heic", ALL):
        drop(page, tmp_path / name)
        expect(seen).to_have_text(labels)
    drop(page, BOX)
    expect(page.locator("#rate")).to_contain_text("frames/s")
    expect(seen).to_have_count(0)

    (tmp_path / "notes.jpg").write_text("no picture")
    drop(page, tmp_path / "notes.jpg")
    expect(page.locator("#notice")).to_contain_text("notes.jpg: not an image or a video")
    expect(page.locator("#frame")).to_be_hidden()
    shoot(page, "file-unreadable")


def test_the_same_file_can_be_opened_twice(taught, visit):
    page = visit(camera="absent")
    for _ in range(2):
        page.get_by_label("Source").select_option("Webcam")
        expect(page.get_by_text("No camera found")).to_be_visible()
        page.locator("#file").set_input_files(taught.scene)
        expect(page.locator("#seen strong")).to_have_text(ALL)
        assert page.locator("#file").input_value() == ""
    expect(page.locator("#source option")).to_have_text(["Webcam", "shelf.jpg"])


@pytest.mark.parametrize("site", [["--min-size", "500"]], indirect=True)
def test_the_servers_min_size_is_in_the_files_own_pixels(taught, visit, tmp_path):
    ffmpeg("-i", taught.scene, "-vf", "scale=2560:1920", tmp_path / "large.jpg")
    page = visit(camera="absent")
    drop(page, tmp_path / "large.jpg")
    expect(page.locator("#seen strong")).to_have_text(ALL)


def test_name_tags_do_not_cover_each_other(site, taught, visit, shoot, tmp_path):
    for label in ALL:
        run("ventral", "--server", site.address, "objects", "rename", label, f"{label} " * 9)
    strip = cv2.imread(str(taught.scene))[90:300, 220:420]
    cv2.imwrite(
        str(tmp_path / "row.png"), np.pad(np.tile(strip, (1, 4, 1)), [(135, 135), (0, 0), (0, 0)])
    )
    page = visit(camera="absent")
    drop(page, tmp_path / "row.png")
    expect(page.locator(".box:visible")).to_have_count(4)
    tags = page.evaluate(
        "[...document.querySelectorAll('.box')].map((t) => t.getBoundingClientRect())"
    )
    for a, b in itertools.combinations(tags, 2):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    shoot(page, "live-tags")


def test_inside_drops_its_maps_when_the_camera_fails(visit, shoot):
    page = visit()
    page.evaluate("""() => {
        const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (wish) => (window.camera = await open(wish));
    }""")
    go(page, "Objects")
    go(page, "Inside")
    expect(page.get_by_role("img", name="V1 activity")).to_be_visible()
    page.evaluate("camera.getTracks()[0].stop()")
    expect(page.locator("#notice")).to_contain_text("disconnected")
    expect(page.locator(".area canvas:visible")).to_have_count(0)
    shoot(page, "inside-failed")


def test_a_camera_with_a_frame_every_two_seconds_shows_no_error(site, visit, tmp_path):
    scene = generate("scene", tmp_path / "scene.png")
    ffmpeg("-loop", 1, "-framerate", 0.5, "-i", scene, "-frames", 30, tmp_path / "slow.mkv")
    site.process.kill()
    site.process.wait()
    with server(site.gallery, "--camera", f"slow={tmp_path}/slow.mkv", listen=site.address):
        page = visit(camera="absent")
        page.get_by_label("Source").select_option("slow")
        # The pause before each notice: on busy cores a frame can really be late.
        pauses = page.evaluate("""() => new Promise((resolve) => {
            const pauses = [];
            let [frames, last] = [0, undefined];
            document.addEventListener("stagechange", () => {
                const playing = document.querySelector("#notice").hidden;
                if (playing) [frames, last] = [frames + 1, performance.now()];
                else if (last) pauses.push(performance.now() - last);
                if (frames === 4) resolve(pauses);
            });
        })""")
        assert all(pause > 2300 for pause in pauses)
