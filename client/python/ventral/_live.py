"""Streams and cameras as objects, which can be read with a time limit and closed from elsewhere."""

import asyncio
import itertools
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from dataclasses import replace
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from ._api import bind, message
from ._calls import Region, to_options
from ._connection import Connection
from ._errors import Error
from ._frames import Color, Frame, Picture, to_frame
from ._inbox import Inbox, T
from ._outbox import Outbox
from ._replies import Exchange, Replies
from ._results import CameraNews, Detection, Result, to_news, to_stream_result

P = ParamSpec("P")
R = TypeVar("R")
Self = TypeVar("Self")


def _close(inbox: Inbox[Any], call: Replies[Any]) -> None:
    inbox.close()
    call.cancel()


class _Reader(Generic[T]):
    """`timeout` is the limit for each wait that gives none."""

    def __init__(self, call: Replies[Any], inbox: Inbox[T], timeout: float | None) -> None:
        self._inbox: Inbox[T] = inbox
        self._timeout = timeout
        self._close: Callable[[], object] = weakref.finalize(self, _close, inbox, call)

    @property
    def ended(self) -> bool:
        """It was closed, has failed or has given its last result. A bad frame is none of those."""
        return self._inbox.ended

    def _waits(self, timeout: float | None, label: str | None = None) -> Iterator[float | None]:
        """The seconds that are left for each wait, of which the first is none. Then it raises."""
        timeout = self._timeout if timeout is None else timeout
        deadline = time.monotonic() + (timeout or 0)
        yield 0
        while timeout is None or (left := deadline - time.monotonic()) > 0:
            yield None if timeout is None else left
        raise self._inbox.late(label, timeout)


class _Blocking(_Reader[T]):
    def receive(self, timeout: float | None = None) -> T | None:
        """The next result, or None after the last. A bad frame raises, and the stream goes on."""
        waits = self._waits(timeout)
        while True:
            wait([self._inbox.ready], next(waits))
            if (item := self._inbox.take()) is not None or self._inbox.drained:
                return item

    def wait_for(self, label: str, timeout: float | None = None) -> Detection:
        """Reads results until one observes this object. Raises `Timeout` if none does in time."""
        waits = self._waits(timeout, label)
        while True:
            wait([self._inbox.ready], next(waits))
            if found := self._inbox.find(label):
                return found

    def close(self) -> None:
        """Ends the call, and any wait in another thread."""
        self._close()

    def __iter__(self: Self) -> Self:
        return self

    def __next__(self) -> T:
        if (item := self.receive()) is None:
            raise StopIteration
        return item

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Awaiting(_Reader[T]):
    async def receive(self, timeout: float | None = None) -> T | None:
        """As `Stream.receive`."""
        waits = self._waits(timeout)
        while True:
            await asyncio.wait([asyncio.wrap_future(self._inbox.ready)], timeout=next(waits))
            if (item := self._inbox.take()) is not None or self._inbox.drained:
                return item

    async def wait_for(self, label: str, timeout: float | None = None) -> Detection:
        """As `Stream.wait_for`."""
        waits = self._waits(timeout, label)
        while True:
            await asyncio.wait([asyncio.wrap_future(self._inbox.ready)], timeout=next(waits))
            if found := self._inbox.find(label):
                return found

    async def aclose(self) -> None:
        self._close()

    close = aclose

    def __aiter__(self: Self) -> Self:
        return self

    async def __anext__(self) -> T:
        if (item := await self.receive()) is None:
            raise StopAsyncIteration
        return item

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._close()


def _results(call: Replies[Any], outbox: Outbox) -> Iterator[Result | Error]:
    for searched, reply in enumerate(call, 1):
        dropped = reply.frames_dropped + outbox.answer(searched + reply.frames_dropped)
        try:
            yield replace(to_stream_result(reply), frames_dropped=dropped)
        except Error as error:
            yield error


class _Sender(_Reader[Result]):
    def __init__(
        self,
        connection: Connection,
        *,
        color: Color | None = None,
        lossless: bool = False,
        tracking: bool = True,
        threshold: float | None = None,
        region: Region | None = None,
        min_size: int | None = None,
        labels: Sequence[str] = (),
        name: str = "",
        timeout: float | None = None,
    ) -> None:
        """Opens a stream to `send` frames to, and to `receive` results from.

        Unless `lossless`, a frame or a result that still waits when the next comes is dropped.
        `name` goes in the MQTT topic of its events. `timeout` is for each wait that gives none.
        """
        self._color = color
        self._options = to_options(threshold, region, min_size, labels)
        self._outbox = outbox = Outbox(lossless)
        settings = {"lossless": lossless, "no_tracking": not tracking, "name": name}
        first = message("RecognizeStreamRequest", settings=settings)
        call: Replies[Any] = Exchange(
            connection, "RecognizeStream", lambda: itertools.chain([first], outbox), lambda r: r
        )
        super().__init__(call, Inbox(_results(call, outbox), lossless, outbox.finish), timeout)

    def _send(self, picture: "Picture | Frame", include_frame: bool, timeout: float | None) -> None:
        frame = to_frame(picture, self._color)
        request = message("RecognizeStreamRequest", frame=frame, options=self._options)
        request.options.include_frame = include_frame
        if not self._outbox.put(request, self._timeout if timeout is None else timeout):
            raise self._inbox.failure or Error("the stream takes no more frames")

    def finish(self) -> None:
        """No more frames will come. The results of those that were sent can still be read."""
        self._outbox.finish()


class Stream(_Sender, _Blocking[Result]):
    """From `Client.open_stream`. Any thread can send, receive or close."""

    def send(
        self,
        picture: "Picture | Frame",
        *,
        include_frame: bool = False,
        timeout: float | None = None,
    ) -> None:
        """Waits only if the stream is lossless, and the server is behind."""
        self._send(picture, include_frame, timeout)


class AsyncStream(_Sender, _Awaiting[Result]):
    """From `AsyncClient.open_stream`."""

    async def send(
        self,
        picture: "Picture | Frame",
        *,
        include_frame: bool = False,
        timeout: float | None = None,
    ) -> None:
        """As `Stream.send`."""
        await asyncio.to_thread(self._send, picture, include_frame, timeout)


class _Watcher(_Reader[CameraNews]):
    def __init__(
        self,
        connection: Connection,
        camera: str,
        *,
        include_frame: bool = False,
        timeout: float | None = None,
    ) -> None:
        """The results, events and failures of one of the server's cameras, without end.

        A slow reader gets only the newest result. `timeout` is for each wait that gives none.
        """
        request = message("WatchCameraRequest", camera=camera, include_frame=include_frame)
        call = Replies(
            connection, lambda channel: bind(channel.unary_stream, "WatchCamera")(request), to_news
        )
        super().__init__(call, Inbox(call, False, lambda: None), timeout)


class CameraWatch(_Watcher, _Blocking[CameraNews]):
    """From `Client.watch`."""


class AsyncCameraWatch(_Watcher, _Awaiting[CameraNews]):
    """From `AsyncClient.watch`."""


def opening(kind: Callable[Concatenate[Connection, P], R]) -> Callable[Concatenate[Any, P], R]:
    """A client's method that makes one of those."""

    def method(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return kind(client._connection, *args, **kwargs)

    method.__doc__ = cast(Any, kind).__init__.__doc__
    return method
