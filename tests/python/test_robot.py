import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import ventral
from programs import generate, server

LENS = ventral.Intrinsics(600, 600, 319.5, 239.5)


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return generate("scene", tmp_path_factory.mktemp("empty") / "empty.png")


@pytest.fixture
def own(connect, address, tmp_path, turn):
    """A client of a server that the test may change or stop, and its process."""
    with server(tmp_path / "own.db", "--camera", f"bench={turn}") as (own_address, process):
        client = connect(own_address)
        client.import_object(ventral.Client(address).export_object("vase"))
        yield client, process
        client.close()


def test_every_form_of_depth_gives_the_same_position(client, scene):
    millimeters = np.full((480, 640), 1250, np.uint16)
    big = SimpleNamespace(
        width=640,
        height=480,
        step=2560,
        encoding="32FC1",
        is_bigendian=1,
        data=np.full((480, 640), 1.25, ">f4").tobytes(),
    )
    png = cv2.imencode(".png", millimeters)[1].tobytes()
    for depth in (millimeters, millimeters[::2, ::2, None], millimeters / 1000, big, png):
        found = client.recognize(ventral.Frame(scene, depth=depth, intrinsics=LENS)).detections[0]
        x, y = found.oriented_box[:2]
        expected = ((x - 320) / 480, (y - 240) / 480, 1.25)
        assert found.placement.position == pytest.approx(expected, abs=0.03)
        assert found.placement.axes[2] == pytest.approx((0, 0, -1), abs=1e-3)
    frame = ventral.Frame(scene, depth=millimeters * 0, intrinsics=LENS)
    assert client.recognize(frame).detections[0].placement is None
    with pytest.raises(ventral.InvalidInput, match="millimeters"):
        client.recognize(ventral.Frame(scene, depth=millimeters.astype(int), intrinsics=LENS))


def test_a_result_is_drawn_on_a_copy_in_the_form_that_was_given(client, scene):
    bgr = cv2.imread(str(scene))
    result = client.recognize(scene, include_frame=True)
    drawn = result.draw(bgr)
    x, y = map(round, max(result.detections[0].outline, key=lambda corner: corner[1]))
    assert (drawn != bgr)[y - 1 : y + 2, x - 1 : x + 2].any()
    assert (drawn[:, :100] == bgr[:, :100]).all()
    assert (np.asarray(result.draw(scene))[..., ::-1] == drawn).all()
    assert (result.draw(bgr[..., ::-1], color="rgb")[..., ::-1] == drawn).all()
    assert result.draw().size == (640, 480)
    assert result.draw(bgr[::2, ::2, 0]).shape == (240, 320, 3)


def test_corrections_come_back_and_can_be_taken_back(own, scene):
    client, _ = own
    client.update("vase", threshold=0.25, size_meters=0.5, data={"sku": "7", "grip": "top"})
    client.update("vase", threshold=None, data={"grip": None})
    found = client.recognize(ventral.Frame(scene, intrinsics=LENS)).detections[0]
    assert (found.threshold, found.size_meters, found.data) == (None, 0.5, {"sku": "7"})
    assert found.placement.estimated
    assert client.explain("vase", scene)[0].outcome == "found"

    number = client.add_counter_example("vase", scene, found.box)
    assert [other.id for other in client.details("vase").counter_examples] == [number]
    assert client.explain("vase", scene)[0].outcome == "counter_example"
    client.remove_counter_example("vase", number)
    assert client.recognize(scene).detections


def test_a_stream_goes_on_past_a_bad_frame_and_reports_events(client, scene, empty):
    with closing(client.open_stream(lossless=True, timeout=60)) as stream:
        for second, picture in enumerate([scene, b"no picture", scene, *[empty] * 4], 1):
            stream.send(ventral.Frame(picture, timestamp_ns=second * 10**9))
        stream.finish()
        assert stream.receive().detections
        with pytest.raises(ventral.InvalidInput):
            stream.receive()
        events = [(e.kind, e.timestamp_ns, e.detection.label) for r in stream for e in r.events]
        assert events == [("appeared", 3 * 10**9, "vase"), ("left", 6 * 10**9, "vase")]
        assert stream.receive() is None
        with pytest.raises(ventral.Error, match="no more frames"):
            stream.send(scene)


def test_a_stream_keeps_only_the_newest_frame_and_result_but_every_event(client, scene):
    picture = scene.read_bytes()
    with closing(client.open_stream(timeout=60)) as stream:
        stream.send(ventral.Frame(picture, timestamp_ns=1))
        assert not stream.receive().events
        for number in range(200):
            stream.send(ventral.Frame(picture, id=str(number), timestamp_ns=2 + number))
        stream.finish()
        while not stream.ended:
            time.sleep(0.01)
        (result,) = stream
        assert result.frame_id == "199"
        assert 0 < result.frames_dropped <= 199
        assert [event.kind for event in result.events] == ["appeared"]


def test_a_wait_ends_at_its_timeout_or_when_another_thread_closes(client, scene, empty):
    stream = client.open_stream(lossless=True)
    with pytest.raises(TimeoutError):
        stream.receive(timeout=0.05)
    for picture in (empty, b"no picture", scene, scene):
        stream.send(picture)
    assert stream.wait_for("vase", 60).observed
    with pytest.raises(ventral.Timeout, match="no frame showed 'cup'"):
        stream.wait_for("cup", 0.05)
    with ThreadPoolExecutor() as pool:
        waits = pool.submit(stream.receive), pool.submit(stream.wait_for, "cup")
        stream.close()
        assert waits[0].result() is None
        assert "ended" in str(waits[1].exception())


def test_a_late_watcher_learns_what_is_in_view_and_why_it_left(own):
    client, _ = own
    found = client.watch("bench").wait_for("vase", 60)
    events = (event for news in client.watch("bench", timeout=60) for event in news.events)
    event = next(events)
    assert (event.kind, event.detection.label) == ("appeared", found.label)
    client.remove("vase")
    assert any(event.kind == "left" and event.interrupted for event in events)


def test_every_call_gives_up_on_a_frozen_server_at_its_timeout(own, scene):
    client, process = own
    process.send_signal(signal.SIGSTOP)
    for call in (
        lambda: client.recognize(scene, timeout=0.1),
        lambda: client.objects(timeout=0.1),
        lambda: client.enroll("vase", scene, timeout=0.1),
        lambda: list(client.stream([scene], timeout=0.1)),
        lambda: client.watch("bench", timeout=0.1).receive(),
    ):
        with pytest.raises(ventral.Timeout):
            call()


def test_a_report_always_has_its_contact_sheet_and_sources(own, turn):
    report = own[0].enroll("again", turn, max_views=3).report
    assert report.contact_sheet_jpeg.startswith(b"\xff\xd8")
    assert [source.name for source in report.sources] == [str(turn)] * 3
