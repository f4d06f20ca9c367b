"""What a stream takes from its caller's frames, and what it leaves."""

import asyncio
import itertools
import queue
import threading
import time

import numpy as np
import pytest

import ventral
from programs import server
from waiting import eventually

SETTLE_SECONDS = 0.3  # For a thread that should not exist to show itself.


def frame(number):
    return ventral.Frame(np.zeros((48, 64), np.uint8), id=str(number))


def generator(frames):
    while True:
        yield frames.get()


async def async_generator(frames):
    while True:
        yield await frames.get()


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("results", [1, 3, 20])
@pytest.mark.parametrize("wrap", [generator, lambda q: iter(q.get, None), lambda q: q])
def test_a_stream_that_was_left_takes_no_more_from_a_queue(client, wrap, results, lossless):
    frames = queue.Queue()
    frames.put(frame(0))
    for number, result in enumerate(client.stream(wrap(frames), lossless=lossless)):
        assert result.frame_id == str(number)
        if number + 1 == results:
            break
        frames.put(frame(number + 1))
    frames.put(frame("next"))
    time.sleep(SETTLE_SECONDS / 10)
    assert frames.get_nowait().id == "next"


@pytest.mark.parametrize("results", [1, 8, 20])
@pytest.mark.parametrize("wrap", [async_generator, lambda q: q])
def test_a_stream_that_was_left_takes_no_more_from_an_asyncio_queue(address, wrap, results):
    async def search(client, frames):
        frames.put_nowait(frame(1))
        async for result in client.stream(wrap(frames)):
            if result.frame_id == str(results):
                return
            frames.put_nowait(frame(int(result.frame_id) + 1))

    async def main():
        frames = asyncio.Queue()
        async with ventral.AsyncClient(address) as client:
            await search(client, frames)
            frames.put_nowait(frame("next"))
            await asyncio.sleep(SETTLE_SECONDS)
        return frames.get_nowait().id

    assert asyncio.run(main()) == "next"


def test_none_ends_a_queue(client):
    frames = queue.SimpleQueue()
    for item in frame(0), frame(1), None:
        frames.put(item)
    assert [result.frame_id for result in client.stream(frames, lossless=True)] == ["0", "1"]


def test_a_camera_that_outruns_the_server_is_read_ahead_and_serves_the_next_stream(client, scene):
    def camera():
        for number in itertools.count():
            time.sleep(0.001)
            yield ventral.Frame(picture, id=str(number))

    picture, frames = scene.read_bytes(), camera()
    for _ in range(2):
        assert any(result.frames_dropped for result in itertools.islice(client.stream(frames), 200))
    frames.close()  # Raises if a thread is still in it.


def test_an_asynchronous_camera_serves_one_stream_after_another(address, scene):
    async def camera():
        while True:
            await asyncio.sleep(0.001)
            yield picture

    async def falls_behind(client, frames):
        async for result in client.stream(frames):
            if result.frames_dropped:
                return True

    async def main():
        frames = camera()
        async with ventral.AsyncClient(address) as client:
            for pause in 0, SETTLE_SECONDS, 0:
                assert await falls_behind(client, frames)
                await asyncio.sleep(pause)

    picture = scene.read_bytes()
    asyncio.run(main())


def test_the_wait_of_a_stream_that_failed_passes_to_the_next(tmp_path):
    def camera():
        process.kill()
        yield from generator(frames)

    frames, gallery = queue.Queue(), tmp_path / "gallery.db"
    source = camera()
    with server(gallery) as (address, process):
        client = ventral.Client(address)
        with pytest.raises(ventral.Unavailable):
            next(client.stream(source))
    with server(gallery, listen=address):
        eventually(client.info)
        threading.Timer(1, frames.put, [frame("next")]).start()
        assert next(client.stream(source)).frame_id == "next"


def test_the_blocking_client_refuses_asynchronous_frames(address):
    with pytest.raises(ventral.InvalidInput, match="AsyncClient"):
        next(ventral.Client(address).stream(asyncio.Queue()))
