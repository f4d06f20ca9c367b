import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from programs import BUILD, generate, run, server, serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=300_000)


@pytest.fixture(scope="session")
def three(tmp_path_factory):
    """An export of three objects, and a picture of them."""
    folder = tmp_path_factory.mktemp("three")
    with server(folder / "gallery.db") as (address, _):
        for label, solid in ("can", 14), ("carton", 3), ("bottle", 28):
            video = generate("turn", folder / f"{label}.webm", solid, 48)
            run("ventral-trainer", "enroll", "--server", address, "--max-views=12", label, video)
        run("ventral", "--server", address, "objects", "export", "-o", folder / "three.ventral")
    scene = generate("scene", folder / "shelf.jpg", 3, 28, 14)
    return SimpleNamespace(export=folder / "three.ventral", scene=scene, folder=folder)


@pytest.fixture
def taught(site, three):
    run("ventral", "--server", site.address, "objects", "import", three.export)
    return three


@pytest.fixture(scope="session")
def film(tmp_path_factory, turn):
    path = tmp_path_factory.mktemp("camera") / "camera.y4m"
    subprocess.run(["ffmpeg", "-v", "error", "-i", turn, "-r", "15", path], check=True)
    return path


@pytest.fixture
def site(tmp_path, turn, request):
    """`ventral web` before a server with an empty gallery. Mark a test with that server's flags."""
    flags = [flag.format(turn=turn) for flag in getattr(request, "param", [])]
    gallery = tmp_path / "gallery.db"
    with (
        server(gallery, *flags) as (address, process),
        serving("ventral", "--server", address, "web", "--port", "0", "--no-open") as (url, web),
    ):
        origin, secret = url.split("/?secret=")
        yield SimpleNamespace(
            url=url,
            origin=origin,
            secret=secret,
            address=address,
            process=process,
            gallery=gallery,
            web=web,
        )


@pytest.fixture
def visit(site, film):
    """Opens the page in Chromium, whose camera is "allowed", "denied" or "absent"."""
    problems = []

    def open_page(camera="allowed", url=site.url):
        flags = {
            "absent": ["--use-fake-device-for-media-stream=device-count=0"],
            "denied": ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny"],
            "allowed": ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
        }[camera]
        if camera == "allowed":
            flags.append(f"--use-file-for-fake-video-capture={film}")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET + flags
        )
        stack.callback(browser.close)
        page = browser.new_page(viewport={"width": 1200, "height": 860})
        page.set_default_timeout(300_000)
        page.on("pageerror", lambda error: problems.append(error))
        own = (f"{site.origin}/", f"{url.split('/?')[0]}/", "file:", "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(url)
        return page

    with sync_playwright() as playwright, ExitStack() as stack:
        yield open_page
    assert problems == []


@pytest.fixture
def shoot():
    """Leaves a wide and a narrow picture in build/screenshots. Nothing may stick out sideways."""

    def save(page, name):
        wide = page.viewport_size
        for size, suffix in (wide, ""), ({"width": 360, "height": 640}, "-narrow"):
            page.set_viewport_size(size)
            page.screenshot(path=BUILD / "screenshots" / f"{name}{suffix}.png")
            assert page.evaluate("""[...document.querySelectorAll("html, dialog")]
                .every((part) => part.scrollWidth <= part.clientWidth)""")
        page.set_viewport_size(wide)

    return save
