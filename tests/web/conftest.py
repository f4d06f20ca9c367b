import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from programs import BUILD, server, serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=300_000)


@pytest.fixture
def site(tmp_path, turn, request):
    """`ventral web` before a server with an empty gallery. Mark a test with that server's flags."""
    flags = [flag.format(turn=turn) for flag in getattr(request, "param", [])]
    gallery = tmp_path / "gallery.db"
    with (
        server(gallery, *flags) as (address, process),
        serving("ventral", "--server", address, "web", "--port", "0", "--no-open") as (url, _),
    ):
        origin, secret = url.split("/?secret=")
        yield SimpleNamespace(
            url=url, origin=origin, secret=secret, address=address, process=process, gallery=gallery
        )


@pytest.fixture
def visit(site, turn):
    """Opens the page in Chromium, whose camera is "allowed", "denied" or "absent"."""
    problems = []

    def open_page(camera="allowed", url=site.url):
        flags = {
            "absent": ["--use-fake-device-for-media-stream=device-count=0"],
            "denied": ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny"],
            "allowed": ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
        }[camera]
        if camera == "allowed":
            film = site.gallery.with_name("camera.y4m")
            subprocess.run(["ffmpeg", "-v", "error", "-i", turn, "-r", "15", film], check=True)
            flags.append(f"--use-file-for-fake-video-capture={film}")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET + flags
        )
        stack.callback(browser.close)
        page = browser.new_page(viewport={"width": 1200, "height": 860})
        page.set_default_timeout(300_000)
        page.on("pageerror", lambda error: problems.append(error))
        own = (f"{site.origin}/", "file:", "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(url)
        return page

    with sync_playwright() as playwright, ExitStack() as stack:
        yield open_page
    assert problems == []


@pytest.fixture
def shoot():
    """Leaves a screenshot in build/screenshots, and checks that nothing sticks out sideways."""

    def save(page, name):
        page.screenshot(path=BUILD / "screenshots" / f"{name}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return save
