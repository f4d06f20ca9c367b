"""The main paths, and what the page says when something is down."""

import signal

import pytest
from playwright.sync_api import expect

from programs import run, server, serving
from steps import click, drop, go, name_it, press, stored

MARKUP = '<b>"x"</b>'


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
    assert stored(site) == {}
    press(page, "button", "Keep")
    expect(page.locator(".box")).to_contain_text("vase")

    expect(page.locator("#events")).to_contain_text("vase appeared")

    press(page, "link", "Inside")
    expect(page.get_by_role("img", name="IT activity")).to_be_visible()
    expect(page.locator(".key")).to_have_count(4)
    shoot(page, "inside")

    press(page, "link", "Objects")
    press(page, "button", "Rename")
    page.keyboard.type(MARKUP)
    shoot(page, "rename")
    page.keyboard.press("Enter")
    expect(page.locator("#objects h2")).to_have_text(MARKUP)
    assert list(stored(site)) == [MARKUP]
    press(page, "link", "Live")
    expect(page.locator(".box")).to_contain_text(MARKUP)
    assert page.locator("b").count() == 0

    press(page, "link", "Objects")
    press(page, "button", "Delete")
    shoot(page, "delete")
    page.keyboard.press("Enter")  # The focus starts on Cancel.
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert list(stored(site)) == [MARKUP]
    press(page, "button", "Delete")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No objects yet", exact=True)).to_be_visible()
    shoot(page, "objects-empty")
    assert stored(site) == {}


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
    expect(page.locator("#notice")).to_contain_text("Start ventral-server")
    shoot(page, "server-down")
    with server(site.gallery, "--camera", f"bench={turn}", listen=site.address):
        expect(page.locator(".box")).to_contain_text("vase")


def test_a_hung_server_takes_away_all_that_was_current(site, taught, visit, shoot):
    page = visit(camera="absent")
    drop(page, taught.folder / "can.webm")
    expect(page.locator(".box")).to_contain_text("can")
    site.process.send_signal(signal.SIGSTOP)
    expect(page.locator("#server")).to_have_text("No server")
    # That is the page's own deadline. gRPC's comes many seconds later.
    expect(page.locator("#notice")).to_contain_text("does not answer")
    for gone in "#frame", "#rate", ".box", "#seen li":
        expect(page.locator(gone)).to_be_hidden()
    shoot(page, "server-hung")
    go(page, "Objects")
    expect(page.locator("#objects-error")).to_contain_text("as last seen")
    shoot(page, "objects-stale")
    site.process.send_signal(signal.SIGCONT)
    go(page, "Live")
    expect(page.locator(".box")).to_contain_text("can")


def test_a_stopped_ventral_web_is_not_blamed_on_the_server(site, visit, shoot):
    page = visit()
    expect(page.locator("#rate")).to_be_visible()
    site.web.kill()
    expect(page.locator("#notice")).to_contain_text("ventral web has stopped")
    expect(page.locator("#server")).to_have_text("Stopped")
    expect(page.get_by_text("Start ventral-server")).to_have_count(0)
    shoot(page, "web-stopped")


def test_it_works_over_tls_and_names_a_missing_certificate_or_role(visit, shoot, three, tmp_path):
    run("ventral-server", "credentials", tmp_path / "keys")
    ca = ["--ca", tmp_path / "keys/tls.crt"]

    def web(*flags):
        return serving("ventral", "--server", address, *flags, "web", "--port", "0", "--no-open")

    with server(tmp_path / "tls.db", "--config", tmp_path / "keys/server.toml") as (address, _):
        for flags, words in ([], "--ca"), (ca, "needs a token"):
            with web(*flags) as (url, _):
                page = visit(camera="absent", url=url)
                drop(page, three.scene)
                expect(page.locator("#notice")).to_contain_text(words)
                expect(page.get_by_text("Start ventral-server")).to_have_count(0)
                shoot(page, f"tls-{len(flags)}")
        for role in "recognize", "manage":
            with web(*ca, "--token-file", tmp_path / f"keys/{role}.token") as (url, _):
                page = visit(camera="absent", url=url)
                drop(page, three.folder / "can.webm")
                name_it(page, "can")
                click(page, "Teach from this file")
                if role == "recognize":
                    error = page.locator("#teach-error")
                    expect(error).to_contain_text("needs the manage token")
                    expect(error).to_contain_text("Nothing was stored")
                else:
                    click(page, "Keep")
                    expect(page.locator(".box")).to_contain_text("can")
