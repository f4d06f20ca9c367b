import base64
import shutil

import cv2
from marionette_driver import Wait
from marionette_driver.errors import StaleElementException
from marionette_driver.marionette import Marionette

from programs import BUILD, generate
from steps import stored

# Firefox's own fake camera shows only a changing color.
CAMERA = """
const frames = arguments[0];
navigator.mediaDevices.getUserMedia = async () => {
    const pictures = await Promise.all(frames.map((base64) =>
        createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]))));
    const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
    const context = canvas.getContext("2d");
    setInterval(() => {
        context.drawImage(pictures[Math.floor(performance.now() / 100) % pictures.length], 0, 0);
    }, 100);
    return canvas.captureStream();
};
"""


def test_an_object_is_taught_from_the_camera_and_found_in_firefox(site, tmp_path):
    video = cv2.VideoCapture(str(generate("turn", tmp_path / "turn.mp4", 1, 60)))
    jpegs = [cv2.imencode(".jpg", video.read()[1])[1] for _ in range(60)]
    frames = [base64.b64encode(jpeg).decode() for jpeg in jpegs]
    firefox = Marionette(
        host="127.0.0.1",
        port=0,
        bin=shutil.which("firefox-esr"),
        headless=True,
        prefs={"network.dns.disabled": True},
        gecko_log=str(tmp_path / "gecko.log"),
        workspace=str(tmp_path),
    )

    def shown(selector):
        def visible(_):
            return next(
                (e for e in firefox.find_elements("css selector", selector) if e.is_displayed()),
                None,
            )

        return Wait(firefox, timeout=300, ignored_exceptions=StaleElementException).until(visible)

    try:
        firefox.start_session()
        firefox.navigate(f"{site.url}#objects")
        firefox.execute_script(CAMERA, [frames], sandbox=None)
        shown("nav a[href='#teach']").click()
        shown("#name").send_keys("vase")
        shown("#frame")
        shown("#record:enabled").click()
        shown("#keep").click()
        shown("#outlines polygon")
        assert shown("#seen strong").text == "vase"
        (BUILD / "screenshots").mkdir(exist_ok=True)
        (BUILD / "screenshots/firefox.png").write_bytes(firefox.screenshot(format="binary"))
    finally:
        firefox.cleanup()
    assert list(stored(site)) == ["vase"]
