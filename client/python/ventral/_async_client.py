"""The client for asyncio.

It waits for the blocking channel's calls. grpc.aio would hide why a server ended a stream behind
the error of the next write.
"""

import asyncio
import functools
import inspect
import queue
import weakref
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Callable,
    Coroutine,
    Iterable,
    Sequence,
)
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import aclosing
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _calls as calls
from . import _replies as replies
from ._api import bind
from ._channel import Connected
from ._frames import Color, Frame, Picture
from ._live import AsyncCameraWatch, AsyncStream, opening
from ._results import Enrollment, Result
from ._sources import to_async_source
from ._upload import Upload

P = ParamSpec("P")
T = TypeVar("T")


async def _each(call: replies.Replies[T]) -> AsyncGenerator[T, None]:
    """Waits on a thread of its own, so that any number of streams can."""
    boxes = ([reply] for reply in call)
    thread = ThreadPoolExecutor(1)
    try:
        while box := await asyncio.wrap_future(thread.submit(lambda: next(boxes, None))):
            yield box[0]
    finally:
        call.cancel()
        thread.shutdown(wait=False)


def _awaitable(
    describe: Callable[P, calls.Call[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    @functools.wraps(describe, assigned=("__name__", "__doc__"))
    async def method(client: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = describe(*args, **kwargs)
        connection = client._connection
        channel = (
            await asyncio.to_thread(connection.channel)
            if connection.needs_look_up
            else connection.channel()
        )
        pending = bind(channel.unary_unary, call.method).future(
            call.request(), timeout=call.seconds(client._timeout)
        )
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        pending.add_done_callback(lambda _: done.set_result(None))
        try:
            await asyncio.wrap_future(done)
        finally:
            pending.cancel()
        with connection.translated():
            return call.read(pending.result())

    return method


def _enrolling(
    describe: Callable[P, Upload],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, Enrollment]]:
    async def method(client: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> Enrollment:
        upload = describe(*args, **kwargs)
        with upload.start(client._connection) as call:
            async with aclosing(_each(call)) as received:
                async for reply in received:
                    answer = upload.take(reply)
                    while inspect.isawaitable(answer):
                        answer = await answer
                    upload.respond(reply, answer)
        return upload.outcome

    method.__doc__ = Upload.__init__.__doc__
    return method


class AsyncClient(Connected):
    """`Client`'s methods, to await or to read with `async for`."""

    recognize = _awaitable(calls.recognize)
    explain = _awaitable(calls.explain)
    classify = _awaitable(calls.classify)
    info = _awaitable(calls.info)
    cameras = _awaitable(calls.cameras)
    camera_result = _awaitable(calls.camera_result)
    objects = _awaitable(calls.objects)
    views = _awaitable(calls.views)
    details = _awaitable(calls.details)
    update = _awaitable(calls.update)
    add_counter_example = _awaitable(calls.add_counter_example)
    remove_counter_example = _awaitable(calls.remove_counter_example)
    rename = _awaitable(calls.rename)
    remove = _awaitable(calls.remove)
    remove_view = _awaitable(calls.remove_view)
    undo = _awaitable(calls.undo)
    export_object = _awaitable(calls.export_object)
    import_object = _awaitable(calls.import_object)
    enroll = _enrolling(Upload)
    open_stream = opening(AsyncStream)
    watch = opening(AsyncCameraWatch)

    def stream(
        self,
        frames: """(
            Iterable[Picture | Frame] | AsyncIterable[Picture | Frame]
            | asyncio.Queue[Any] | queue.Queue[Any] | queue.SimpleQueue[Any]
        )""",
        *,
        color: Color | None = None,
        lossless: bool = False,
        tracking: bool = True,
        threshold: float | None = None,
        region: calls.Region | None = None,
        min_size: int | None = None,
        labels: Sequence[str] = (),
        timeout: float | None = None,
    ) -> AsyncIterator[Result]:
        """As `Client.stream`, and `frames` can be asynchronous."""
        call = replies.stream(
            self._connection,
            to_async_source(frames, self._unfinished),
            color=color,
            lossless=lossless,
            tracking=tracking,
            threshold=threshold,
            region=region,
            min_size=min_size,
            labels=labels,
            timeout=timeout,
        )
        results = _each(call)
        # After a `break`, asyncio closes the generator only some turns later, a frame too late.
        weakref.finalize(results, call.cancel)
        return results

    async def close(self) -> None:
        self._connection.close()

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
