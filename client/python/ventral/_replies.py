"""The calls that have many replies, started once for both clients."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from ._api import bind, message
from ._calls import Region, to_options
from ._errors import translated
from ._frames import Color, Frame, Picture, to_frame
from ._results import CameraNews, Result, to_news, to_stream_result

T = TypeVar("T")


class Replies(Generic[T]):
    """A call under way. Reading blocks, and `cancel` ends that from any thread."""

    def __init__(
        self, call: Any, read: Callable[[Any], T], failures: Sequence[Exception] = ()
    ) -> None:
        self._call, self._read, self._failures = call, read, failures

    def __iter__(self) -> Iterator[T]:
        try:
            with translated():
                yield from map(self._read, self._call)
        finally:
            self.cancel()
            if self._failures:
                raise self._failures[0] from None

    def cancel(self) -> None:
        self._call.cancel()


def exchange(
    channel: Any, method: str, requests: Iterable[Any], read: Callable[[Any], T]
) -> Replies[T]:
    """What `requests` raises reaches the reader, where gRPC would only log it."""
    failures: list[Exception] = []

    def guarded() -> Iterator[Any]:
        try:
            yield from requests
        except Exception as failure:
            failures.append(failure)

    return Replies(bind(channel.stream_stream, method)(guarded()), read, failures)


def stream(
    channel: Any,
    frames: "Iterable[Picture | Frame]",
    /,
    *,
    color: Color | None = None,
    lossless: bool = False,
    tracking: bool = True,
    threshold: float | None = None,
    region: Region | None = None,
    min_size: int | None = None,
    labels: Sequence[str] = (),
) -> Replies[Result]:
    """Searches and tracks frames, which another thread takes from `frames` as they come.

    Unless `lossless`, those that the server cannot keep up with are dropped. A frame that cannot
    be searched raises, which ends the stream.
    """
    settings = {"lossless": lossless, "no_tracking": not tracking}
    first = message(
        "RecognizeStreamRequest",
        settings=settings,
        options=to_options(threshold, region, min_size, labels),
    )
    rest = (message("RecognizeStreamRequest", frame=to_frame(frame, color)) for frame in frames)
    return exchange(channel, "RecognizeStream", itertools.chain([first], rest), to_stream_result)


def watch(channel: Any, camera: str, include_frame: bool) -> Replies[CameraNews]:
    request = message("WatchCameraRequest", camera=camera, include_frame=include_frame)
    return Replies(bind(channel.unary_stream, "WatchCamera")(request), to_news)
