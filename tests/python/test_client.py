import array
import asyncio
import itertools
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import ventral
from programs import ROOT, generate, run, server


def ros(**fields):
    stamp = SimpleNamespace(sec=1_700_000_000, nanosec=123_456_789)
    return SimpleNamespace(header=SimpleNamespace(stamp=stamp, frame_id="wrist"), **fields)


def test_every_form_of_a_picture_gives_the_same_answer(client, scene):
    bgr = cv2.imread(str(scene))
    padded = np.pad(bgr, ((0, 0), (0, 3), (0, 0)))
    expected = client.recognize(scene).detections
    assert [(found.label, found.observed, found.track_id) for found in expected] == [
        ("vase", True, None)
    ]
    for picture, color in [
        (str(scene), None),
        (scene.read_bytes(), None),
        (bgr, "bgr"),
        (bgr[:, :, ::-1], "rgb"),
        (np.asfortranarray(bgr), "bgr"),
        (cv2.cvtColor(bgr, cv2.COLOR_BGR2RGBA), "rgb"),
        (ventral.Frame(bgr, color="bgr"), None),
        (ros(format="png", data=list(scene.read_bytes())), None),
        (
            ros(
                width=640,
                height=480,
                step=643 * 3,
                encoding="bgr8",
                data=array.array("B", padded.tobytes()),
            ),
            None,
        ),
    ]:
        assert client.recognize(picture, color=color).detections == expected
    assert client.classify(scene).ranking[0].label == "vase"


def test_sixteen_bits_in_either_byte_order_give_the_answer_of_eight(client, scene):
    gray = cv2.imread(str(scene), cv2.IMREAD_GRAYSCALE)
    big = (gray.astype(np.uint16) * 256).astype(">u2")
    message = ros(
        width=640, height=480, step=1280, encoding="mono16", is_bigendian=1, data=big.tobytes()
    )
    answers = [client.classify(picture).ranking for picture in (gray, big, message)]
    assert answers == answers[:1] * 3


def test_a_ros_header_comes_back_to_the_nanosecond(client, scene):
    message = ros(format="png", data=scene.read_bytes())
    result = client.recognize(message)
    assert (result.frame_id, result.timestamp_ns) == ("wrist", 1_700_000_000_123_456_789)
    message.header.stamp = SimpleNamespace(secs=5, nsecs=6)
    assert client.recognize(message).timestamp_ns == 5_000_000_006
    message.header.stamp = SimpleNamespace(sec=0, nanosec=0)
    assert client.recognize(message).timestamp_ns is None


def raw(pixels, encoding, **fields):
    height, width = pixels.shape[:2]
    data = pixels.tobytes()
    return ros(
        width=width, height=height, step=len(data) // height, encoding=encoding, data=data, **fields
    )


def test_cv_bridges_names_and_sixteen_bit_color_give_the_answer_of_bgr8(client, scene):
    bgr = cv2.imread(str(scene))
    deep = bgr.astype(np.uint16) * 256
    expected = client.classify(scene).ranking
    for picture, color in [
        (raw(bgr, "8UC3"), "bgr"),
        (raw(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGBA), "8UC4"), "rgb"),
        (deep, "bgr"),
        (raw(deep[:, :, ::-1] // 16, "16UC3"), "rgb"),
        (raw(deep.astype(">u2"), "bgr16", is_bigendian=1), None),
    ]:
        assert client.classify(picture, color=color).ranking == expected
    assert (
        client.classify(raw(bgr[:, :, 1], "8UC1")).ranking == client.classify(bgr[:, :, 1]).ranking
    )
    with pytest.raises(ventral.InvalidInput, match="color="):
        client.classify(raw(bgr, "8UC3"))


def test_a_compressed_mosaic_is_searched_in_color_however_large(client, scene):
    bgr = cv2.resize(cv2.imread(str(scene)), None, fx=4, fy=4)
    mosaic = bgr[:, :, 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = bgr[::2, ::2, 2], bgr[1::2, 1::2, 0]
    jpeg = cv2.imencode(".jpg", mosaic)[1]
    decoded = raw(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), "bayer_rggb8")
    expected = client.recognize(decoded, min_size=400).detections
    assert [found.label for found in expected] == ["vase"]
    for stored in "", " bayer_rggb8":
        message = ros(format=f"bayer_rggb8; jpeg compressed{stored}", data=jpeg.tobytes())
        assert client.recognize(message, min_size=400).detections == expected
    with pytest.raises(ventral.InvalidInput, match="convert bayer_rggb8"):
        client.enroll("mosaic", message)
    colored = ros(format="bayer_rggb8; png compressed bgr8", data=scene.read_bytes())
    assert client.recognize(colored).detections == client.recognize(scene).detections


def test_what_has_left_is_forgotten_though_every_stamp_is_zero(client, scene):
    def frames():
        yield from [ventral.Frame(scene, timestamp_ns=0)] * 3
        time.sleep(1)
        yield ventral.Frame(np.zeros((480, 640), np.uint8), timestamp_ns=0)

    results = list(client.stream(frames(), lossless=True))
    assert [len(result.detections) for result in results[2:]] == [1, 0]


def test_errors_say_what_to_do(client, scene):
    for picture, words in [
        (np.zeros((9, 9, 3), np.uint8), 'color="bgr"'),
        (np.zeros((9, 9, 3)), "uint8"),
        (None, "NumPy array"),
        (b"notes", "JPEG"),
    ]:
        with pytest.raises(ventral.InvalidInput, match=words):
            client.recognize(picture)
    with pytest.raises(ventral.NotFound, match=r"objects\(\)"):
        client.remove("absent")
    with pytest.raises(FileNotFoundError):
        client.enroll("new", scene, "absent.mp4")
    with pytest.raises(ventral.InvalidInput, match="control character"):
        client.enroll("a\tb", scene)
    with pytest.raises(ventral.InvalidInput, match="color="):
        list(client.stream([np.zeros((9, 9, 3), np.uint8)]))
    with pytest.raises(ventral.InvalidInput, match="frame 'bad'"):
        list(client.stream([ventral.Frame(b"notes", id="bad")]))
    assert [entry.label for entry in client.objects()] == ["vase"]


def test_a_stream_tracks_and_tells_a_remembered_box_from_a_seen_one(client, scene):
    pictures = [scene, scene, np.zeros((480, 640), np.uint8), scene]
    frames = [
        ventral.Frame(p, id=str(i), timestamp_ns=i * 33_000_000) for i, p in enumerate(pictures)
    ]
    results = list(client.stream(frames, lossless=True))
    assert [result.frame_id for result in results] == ["0", "1", "2", "3"]
    seen, remembered, again = (result.detections[0] for result in results[1:])
    assert (remembered.observed, remembered.raw_box, remembered.last_seen_ns) == (
        False,
        None,
        33_000_000,
    )
    assert seen.track_id == again.track_id == 1
    assert again.raw_box is not None


def test_asynchronous_frames_feed_many_streams_at_once(address, scene):
    async def frames():
        for _ in range(3):
            await asyncio.sleep(0)
            yield scene

    async def count(client):
        return sum([len(r.detections) async for r in client.stream(frames(), lossless=True)])

    async def main():
        async with ventral.AsyncClient(address) as client:
            return await asyncio.gather(*(count(client) for _ in range(10)))

    assert asyncio.run(main()) == [3] * 10


def test_an_object_is_previewed_enrolled_renamed_moved_and_removed(client, tmp_path):
    video = generate("turn", tmp_path / "can.mp4", 14, 24)
    progress = []
    declined = client.enroll(
        "can", video, max_views=6, on_progress=progress.append, confirm=lambda _: False
    )
    assert declined.receipt is None
    assert declined.report.contact_sheet_jpeg.startswith(b"\xff\xd8")
    assert progress[-1] == ventral.Progress("done", 1)
    assert client.enroll("can", video, max_views=6, confirm=bool).receipt.views_total == 6

    client.rename("can", "杯子")
    client.remove_view("杯子", client.views("杯子")[0].id)
    exported = client.export_object("杯子")
    client.remove("杯子")
    assert client.import_object(exported).views_total == 5
    assert client.info().objects == 2
    client.remove("杯子")


def test_frames_in_memory_are_enrolled_as_a_video_and_corrected(client, tmp_path):
    video = cv2.VideoCapture(str(generate("turn", tmp_path / "can.mp4", 14, 16)))
    frames = [video.read()[1] for _ in range(16)]
    middle = (frames[0].shape[1] // 2, frames[0].shape[0] // 2)
    made = client.enroll(
        "can",
        *frames,
        color="bgr",
        as_video=True,
        hints=[ventral.Hint(frame=9, point=middle)],
        max_views=6,
        confirm=lambda _: ventral.LeaveOut([2, 5]),
    )
    views = client.views("can")
    assert [view.number for view in views] == [1, 3, 4, 6]
    assert [view.source for view in views] == [made.report.sources[v.number - 1] for v in views]
    assert views[-1].source.frame > 9
    assert views[0].enrollment == made.receipt.gallery_version

    client.remove_view("can", views[0].id, views[1].id)
    assert client.undo("can", numbers=[6]).views_left == 1
    with pytest.raises(ventral.InvalidInput, match="point"):
        client.enroll("can", ventral.Marked(frames[0], hints=[ventral.Hint()]), color="bgr")
    assert client.undo("can", made.receipt.gallery_version).views_left == 0


def test_asynchronous_callbacks_are_awaited_or_refused(address, scene):
    async def note(step):
        await asyncio.sleep(0)
        progress.append(step)

    async def decline(_report):
        await asyncio.sleep(0)
        return False

    async def agree(_report):
        return True

    def enroll(client, **callbacks):
        return client.enroll("can", scene, box=(220, 200, 200, 210), **callbacks)

    progress, blocking, awaited = [], ventral.Client(address), ventral.AsyncClient(address)
    assert asyncio.run(enroll(awaited, on_progress=note, confirm=decline)).receipt is None
    assert progress[-1] == ventral.Progress("done", 1)
    for callbacks in (
        {"confirm": decline},
        {"confirm": lambda report: decline(report)},
        {"on_progress": note},
    ):
        with pytest.raises(ventral.InvalidInput, match="AsyncClient"):
            enroll(blocking, **callbacks)
    assert [entry.label for entry in blocking.objects()] == ["vase"]
    assert asyncio.run(enroll(awaited, confirm=agree)).receipt.views_added == 1
    blocking.remove("can")


def test_an_array_enrolls_as_its_file_in_a_folder_does(client, tmp_path):
    still = generate("scene", tmp_path / "frame2.PNG", 3)
    (tmp_path / "._frame2.PNG").write_text("litter")
    (tmp_path / "notes.txt").write_text("litter")
    box = (220, 200, 200, 210)
    assert client.enroll("carton", tmp_path, box=box).receipt.views_added == 1
    assert client.enroll("carton", cv2.imread(str(still)), color="bgr", box=box).receipt.repeated
    client.remove("carton")


def test_a_camera_is_watched_and_enrolled_from_over_tls(connect, turn, tmp_path):
    run("ventral-server", "credentials", tmp_path)
    flags = ["--config", tmp_path / "server.toml", "--camera", f"bench={turn}", "--min-size", 200]
    with server(tmp_path / "gallery.db", *flags) as (address, _):
        ca = tmp_path / "tls.crt"
        with pytest.raises(ventral.Unavailable, match="ca="):
            connect(address).info()
        with pytest.raises(ventral.AccessDenied, match="token="):
            connect(address, ca=ca).info()
        with pytest.raises(ventral.InvalidInput, match="only over TLS"):
            connect(address, token="x" * 20)
        robot = connect([address, address], ca=ca, token=(tmp_path / "recognize.token").read_text())
        assert any(news.result for news in robot.watch("bench"))
        with pytest.raises(ventral.AccessDenied, match="manage token"):
            robot.enroll("vase", turn)
        connect(address, ca=ca, token_file=tmp_path / "manage.token").enroll(
            "vase", camera="bench", seconds=4, max_views=12
        )
        assert any(
            news.result and news.result.detections
            for news in itertools.islice(robot.watch("bench"), 100)
        )
        assert robot.camera_result("bench", include_frame=True).jpeg.startswith(b"\xff\xd8")
        assert [(camera.name, camera.state) for camera in robot.cameras()] == [
            ("bench", "streaming")
        ]


def test_calls_are_balanced_and_outlive_a_server(address, scene, tmp_path):
    with server(tmp_path / "empty.db") as (other, process), ThreadPoolExecutor(4) as pool:
        client = ventral.Client([address, other])
        bgr = cv2.imread(str(scene))
        calls = [pool.submit(client.recognize, bgr, color="bgr") for _ in range(80)]
        assert {len(call.result().detections) for call in calls[:30]} == {0, 1}
        process.kill()
        assert len([call.result() for call in calls][-1].detections) == 1


def test_the_example_steers_toward_the_object(turn, tmp_path):
    with server(tmp_path / "gallery.db") as (address, _):
        example = [
            sys.executable,
            ROOT / "client/examples/robot_loop.py",
            address,
            "vase",
            turn,
            turn,
        ]
        words = subprocess.check_output(example, text=True).split()
    assert words[-2] == "steer"
    assert abs(float(words[-1])) < 0.2


def test_a_folders_unreadable_file_is_named_and_skipped(client, scene, tmp_path):
    (tmp_path / "a.png").write_bytes(scene.read_bytes())
    (tmp_path / "b.jpg").write_bytes(b"notes")
    advice = []
    client.enroll("new", tmp_path, confirm=lambda report: advice.extend(report.advice))
    assert any("b.jpg" in line for line in advice)
