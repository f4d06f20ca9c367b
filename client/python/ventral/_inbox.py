"""A call's replies, read as they come and kept for whoever asks."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Generic, TypeVar

from ._errors import Error, Timeout
from ._results import CameraNews, Detection, Result

T = TypeVar("T", Result, CameraNews)

_MOST_EVENTS = 1000  # That wait to be read.
_CURRENT_SECONDS = 1  # An unread result that is older says nothing of what is there now.


def _running() -> Future[None]:
    """One that a waiter's cancellation cannot reach."""
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()
    return future


class Inbox(Generic[T]):
    """Thread-safe. An `Error` among the items is that of one frame.

    Unless `lossless`, a newer result replaces an unread one and takes over its events.
    """

    def __init__(self, items: Iterable[T | Error], lossless: bool, on_end: Callable[[], None]):
        self._lossless, self._on_end = lossless, on_end
        self._lock = threading.RLock()
        self._items: deque[tuple[T | Error, float]] = deque()
        self.failure: Exception | None = None
        self.bad_frame: Error | None = None
        self.ended = False
        self.ready = _running()
        """Done while `take` has something to give, or to raise."""
        threading.Thread(target=self._read, args=(items,), daemon=True).start()

    def _read(self, items: Iterable[T | Error]) -> None:
        try:
            for item in items:
                self._put(item)
        except Exception as failure:
            self._end(failure)
        self._end(None)

    def _put(self, item: T | Error) -> None:
        with self._lock:
            if self.ended:
                return
            for entry in () if self._lossless else list(self._items):
                older = entry[0]
                if isinstance(older, Error) == isinstance(item, Error):
                    self._items.remove(entry)
                if not isinstance(older, Error) and not isinstance(item, Error):
                    item = replace(item, events=(older.events + item.events)[-_MOST_EVENTS:])
            self._items.append((item, time.monotonic()))
            self._wake()

    def _wake(self) -> None:
        if not self.ready.done():
            self.ready.set_result(None)

    def _end(self, failure: Exception | None) -> None:
        with self._lock:
            if not self.ended:
                self.failure, self.ended = failure, True
                self._wake()
        self._on_end()

    def close(self) -> None:
        with self._lock:
            self._items.clear()
            self._end(None)

    def take(self) -> T | None:
        """Never waits. None if there is nothing, for now or for good."""
        with self._lock:
            if not self._items:
                if self.failure:
                    raise self.failure
                return None
            item, _ = self._items.popleft()
            if not (self._items or self.ended):
                self.ready = _running()
        if isinstance(item, Error):
            raise item
        return item

    @property
    def drained(self) -> bool:
        with self._lock:
            return self.ended and not self._items and not self.failure

    def find(self, label: str) -> Detection | None:
        """Takes results up to a current one that observes `label`, and passes over bad frames."""
        with self._lock:
            while self._items:
                item, arrival = self._items[0]
                if isinstance(item, Error):
                    self.bad_frame = item
                current = self._lossless or time.monotonic() - arrival < _CURRENT_SECONDS
                with suppress(Error):
                    self.take()
                result = item.result if isinstance(item, CameraNews) else item
                for found in result.detections if current and isinstance(result, Result) else ():
                    if found.label == label and found.observed:
                        return found
            if self.ended:
                raise self.failure or Error(f"the stream ended before {label!r} was seen")
            return None

    def late(self, label: str | None, seconds: float | None) -> Timeout:
        if label is None:
            return Timeout(f"no result came within {seconds} seconds")
        cause = f"; the last bad one was {self.bad_frame}" if self.bad_frame else ""
        return Timeout(f"no frame showed {label!r} within {seconds} seconds{cause}")
