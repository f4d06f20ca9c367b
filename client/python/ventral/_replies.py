"""The calls that have many replies, started once for both clients."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar

from ._api import bind, message
from ._calls import Region, to_options
from ._connection import Connection
from ._errors import Timeout, Unavailable
from ._feed import Feed
from ._frames import Color, to_frame
from ._results import Result, to_stream_result
from ._sources import Source

T = TypeVar("T")


class Replies(Generic[T]):
    """A call that starts when it is read. Reading blocks, and `cancel` ends that from any thread.

    `start` is given the channel. It is repeated after each of `retry_seconds` for as long as the
    server is unavailable and has replied with nothing but progress. `patience` limits the wait for
    each reply, in seconds.
    """

    def __init__(
        self,
        connection: Connection,
        start: Callable[[Any], Any],
        read: Callable[[Any], T],
        retry_seconds: Sequence[float] = (),
    ) -> None:
        self.patience: float | None = None
        self._connection, self._start, self._read = connection, start, read
        self._retry_seconds = retry_seconds
        self._call: Any = None
        self._cancelled = threading.Event()
        self._reader = ThreadPoolExecutor(1)  # Its thread starts only if it is used.

    def __iter__(self) -> Iterator[T]:
        pauses = list(self._retry_seconds)
        try:
            while True:
                try:
                    for reply in self._attempt():
                        if pauses and not reply.HasField("progress"):
                            pauses.clear()
                        yield self._read(reply)
                    return
                except Unavailable as failure:
                    if (
                        isinstance(failure, Timeout)
                        or not pauses
                        or self._cancelled.wait(pauses.pop(0))
                    ):
                        raise
        finally:
            self.cancel()

    def _attempt(self) -> Iterator[Any]:
        with self._connection.translated():
            self._call = self._start(self._connection.channel())
            if self._cancelled.is_set():
                self._call.cancel()
            while (reply := self._next()) is not None:
                yield reply

    def _next(self) -> Any:
        if self.patience is None:
            return next(self._call, None)
        reply = self._reader.submit(next, self._call, None)
        if not wait([reply], self.patience).done:
            raise Timeout(f"no result came within {self.patience} seconds")
        return reply.result()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._call:
            self._call.cancel()


class Exchange(Replies[T]):
    """A call with many requests. What they raise reaches the reader; gRPC would only log it."""

    def __init__(
        self,
        connection: Connection,
        method: str,
        requests: Callable[[], Iterable[Any]],
        read: Callable[[Any], T],
        retry_seconds: Sequence[float] = (),
        timeout: float | None = None,
    ) -> None:
        deadline = None if timeout is None else time.monotonic() + timeout
        failures: list[Exception] = []

        def guarded(made: Iterable[Any]) -> Iterator[Any]:
            try:
                yield from made
            except Exception as failure:
                failures.append(failure)

        def start(channel: Any) -> Any:
            left = None if deadline is None else deadline - time.monotonic()
            return bind(channel.stream_stream, method)(guarded(requests()), timeout=left)

        super().__init__(connection, start, read, retry_seconds)
        self._failures = failures

    def __iter__(self) -> Iterator[T]:
        try:
            yield from super().__iter__()
        except Exception:
            if not self._failures:
                raise
        if self._failures:
            raise self._failures[0] from None


class _FedStream(Exchange[Result]):
    def __init__(self, connection: Connection, first: Any, feed: Feed, color: Color | None) -> None:
        rest = (message("RecognizeStreamRequest", frame=to_frame(frame, color)) for frame in feed)
        super().__init__(
            connection, "RecognizeStream", lambda: itertools.chain([first], rest), to_stream_result
        )
        self._feed = feed

    def __iter__(self) -> Iterator[Result]:
        try:
            self._feed.ask()
            for searched, result in enumerate(super().__iter__(), 1):
                self._feed.answer(searched + result.frames_dropped)
                yield result
                self._feed.ask()
        finally:
            self.cancel()

    def cancel(self) -> None:
        super().cancel()
        self._feed.leave()


def stream(
    connection: Connection,
    source: Source,
    *,
    color: Color | None,
    lossless: bool,
    tracking: bool,
    threshold: float | None,
    region: Region | None,
    min_size: int | None,
    labels: Sequence[str],
    timeout: float | None,
) -> Replies[Result]:
    settings = {"lossless": lossless, "no_tracking": not tracking}
    first = message(
        "RecognizeStreamRequest",
        settings=settings,
        options=to_options(threshold, region, min_size, labels),
    )
    call = _FedStream(connection, first, Feed(source), color)
    call.patience = timeout
    return call
