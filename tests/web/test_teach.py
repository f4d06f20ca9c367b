import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

from programs import server
from steps import ask, click, drag, drop, go, name_it, press, stored


@pytest.fixture(scope="module")
def photos(tmp_path_factory, turn):
    folder = tmp_path_factory.mktemp("photos")
    every = ["-vf", "select=not(mod(n\\,20))", "-fps_mode", "vfr", "-q", "2"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", turn, *every, folder / "%d.jpg"], check=True)
    return sorted(folder.iterdir())


def test_several_photos_or_a_folder_are_all_taught(site, visit, shoot, photos, tmp_path):
    folder = shutil.copytree(photos[0].parent, tmp_path / "folder")
    (folder / "notes.txt").write_text("no picture")
    page = visit(camera="absent")
    expect(page.get_by_text("No camera found")).to_be_visible()
    shoot(page, "no-camera")
    ways = {
        "dropped": lambda: drop(page, *photos),
        "dropped folder": lambda: drop(page, folder),
        "opened folder": lambda: page.locator("#folder").set_input_files(folder),
    }
    for label, give in ways.items():
        page.get_by_label("Source").select_option("Webcam")
        give()
        name_it(page, label)
        expect(page.locator("#frame")).to_be_visible()
        shoot(page, "teach-files")
        click(page, "Teach from 6 files")
        click(page, "Keep")
        expect(page.locator("#toast")).to_contain_text(f"views of “{label}”")
        assert len({view["source"]["name"] for view in ask(site, "objects", "show", label)}) > 3
    (tmp_path / "nothing").mkdir()
    drop(page, tmp_path / "nothing")
    expect(page.locator("#toast")).to_contain_text("no picture or video")


def test_the_object_is_marked_on_any_frame_and_bad_views_are_left_out(site, visit, shoot, turn):
    page = visit(camera="absent")
    drop(page, turn)
    name_it(page, "vase")
    click(page, "Teach from this file")
    click(page, "Enlarge view 2")
    expect(page.locator("#enlarged img")).to_be_visible()
    shoot(page, "teach-enlarged")
    page.keyboard.press("Escape")
    page.locator("#review").get_by_role("button", name="Mark the object…").click()
    click(page, "Cut out again")
    expect(page.locator("#marking .error")).to_have_text("Mark the object first.")
    page.locator("#mark-picture").click()
    page.get_by_role("slider").fill("70")
    expect(page.locator("#mark-where")).to_contain_text("frame 71 of 120 · 1 mark")
    drag(page, "#mark-picture", (0.24, 0.15), (0.76, 0.85))
    shoot(page, "teach-marking")
    with page.expect_request("**/api/enroll?") as sent:
        click(page, "Cut out again")
    point, box = sent.value.post_data_json["files"][0]["header"]["hints"]
    assert point["point"] == pytest.approx({"x": 320, "y": 240}, abs=2)
    assert box["frame"] == 70
    assert box["box"] == pytest.approx({"x": 154, "y": 72, "width": 333, "height": 336}, abs=3)

    for number in 1, 3:
        page.get_by_label(f"Keep view {number}", exact=True).uncheck()
    count = page.locator("#cut-outs li").count()
    shoot(page, "teach-left-out")
    click(page, f"Keep {count - 2}")
    expect(page.locator(".box")).to_contain_text("vase")
    numbers = [view["number"] for view in ask(site, "objects", "show", "vase")]
    assert numbers == [2, *range(4, count + 1)]


def test_the_work_outlasts_leaving_and_back_and_says_what_was_stored(site, visit, shoot, photos):
    page = visit(camera="absent")
    drop(page, *photos)
    name_it(page, "vase")
    click(page, "Teach from 6 files")
    expect(page.locator("#toast")).to_contain_text("Cutting out")
    assert page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.evaluate("location.hash = 'objects'")
    click(page, "Discard")
    expect(page.locator("#toast")).to_contain_text("Nothing was stored")
    assert stored(site) == {}

    for outcome in "Stored", "nothing was added":
        name_it(page, "vase")
        click(page, "Teach from 6 files")
        expect(page.locator("#keep")).to_be_visible()
        page.go_back()
        click(page, "Keep")
        expect(page.locator("#toast")).to_contain_text(outcome)
        assert list(stored(site)) == ["vase"]
    shoot(page, "teach-nothing-added")


def test_a_recording_survives_a_lost_server_and_an_interrupted_one_says_so(site, visit, shoot):
    page = visit()
    name_it(page, "vase")
    expect(page.locator("#frame")).to_be_visible()
    click(page, "Start recording")
    expect(page.locator("#cue")).to_contain_text("Turn it")
    go(page, "Live")
    expect(page.locator("#toast")).to_contain_text(
        "interrupted: you left Teach. Nothing was stored"
    )

    go(page, "Teach")
    click(page, "Start recording")
    site.process.kill()
    expect(page.locator("#kept")).to_be_visible()
    expect(page.locator("#teach-error")).to_contain_text("Nothing was stored")
    shoot(page, "teach-kept")
    with server(site.gallery, listen=site.address) as (_, process):
        click(page, "Teach from the recording")
        expect(page.locator("#keep")).to_be_visible()
        process.terminate()
        process.wait()
    click(page, "Keep")
    expect(page.locator("#teach-error")).to_contain_text("Trying again")
    expect(page.locator("#teach-error")).not_to_contain_text("Cancelling")
    with server(site.gallery, listen=site.address):
        press(page, "button", "Teach from the recording")
        click(page, "Keep")
        expect(page.locator(".box")).to_contain_text("vase")


def test_what_is_known_beforehand_is_said_beforehand(site, taught, visit, shoot):
    with closing(sqlite3.connect(site.gallery)) as database, database:
        (can,) = database.execute("SELECT id FROM objects WHERE label = 'can'").fetchone()
        copy = "SELECT object_id, pixels_jpeg, mask_png FROM views WHERE object_id = ? LIMIT 1"
        for _ in range(144 - stored(site)["can"]):
            database.execute(f"INSERT INTO views (object_id, pixels_jpeg, mask_png) {copy}", [can])
        database.execute("UPDATE gallery SET version = version + 1")
    page = visit()
    name_it(page, "  ")
    click(page, "Start recording")
    expect(page.locator("#teach-error")).to_have_text("Give the object a name.")
    name_it(page, "can ")
    expect(page.locator("#teach-obstacle")).to_contain_text("has 144 views")
    expect(page.locator("#record")).to_be_disabled()
    shoot(page, "teach-full")
    name_it(page, "new")
    expect(page.locator("#record")).to_be_enabled()
    site.process.kill()
    expect(page.locator("#teach-obstacle")).to_contain_text("not available")
    expect(page.locator("#record")).to_be_disabled()
