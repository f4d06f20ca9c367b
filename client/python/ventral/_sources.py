"""Where a stream's frames come from, and how it lets go of each kind of source."""

import asyncio
import queue
import threading
from collections.abc import AsyncIterable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import suppress
from typing import Any, Protocol, TypeAlias

from ._errors import InvalidInput

_POLL_SECONDS = 0.01  # Leaving a stream waits for one poll of its queue.

Taken: TypeAlias = "futures.Future[list[Any]]"
Unfinished: TypeAlias = "dict[int, _Iterator]"
"""Who waits for a frame, by the iterator's id. An iterator serves one waiter at a time, so
the next stream on it takes over the wait."""


class Source(Protocol):
    can_wait_ahead: bool
    """Whether a wait for a frame never outlasts `leave`."""

    def take(self) -> list[Any]:
        """Blocks, and gives one frame in a list, or none at the end."""

    def leave(self, seconds: float) -> None:
        """Ends a `take` on another thread if it can. A frame may be due within `seconds`."""


class _Queue:
    can_wait_ahead = True

    def __init__(self, frames: "queue.Queue[Any] | queue.SimpleQueue[Any]") -> None:
        self._frames, self._left, self._polling = frames, False, threading.RLock()

    def take(self) -> list[Any]:
        with self._polling:
            while not self._left:
                with suppress(queue.Empty):
                    frame = self._frames.get(timeout=_POLL_SECONDS)
                    return [] if frame is None else [frame]
        return []

    def leave(self, seconds: float) -> None:
        self._left = True
        with self._polling:
            pass


class _Iterator:
    """Nothing can interrupt it, so `leave` gives it the time that a camera needs."""

    def __init__(self, frames: Any, unfinished: Unfinished, can_wait_ahead: bool = False) -> None:
        self._frames, self._unfinished, self.can_wait_ahead = frames, unfinished, can_wait_ahead
        self._lock, self._left = threading.RLock(), False
        self._taken: Taken | None = None

    def take(self) -> list[Any]:
        with self._lock:
            if self._left:
                return []
            earlier = self._unfinished.get(id(self._frames))
            inherited = earlier._hand_over() if earlier else None
            taken = self._taken = inherited or self._begin()
            self._unfinished[id(self._frames)] = self
        try:
            if not inherited:
                self._finish(taken)
            return taken.result()
        finally:
            if self._unfinished.get(id(self._frames)) is self:
                self._unfinished.pop(id(self._frames), None)

    def _hand_over(self) -> "Taken | None":
        taken, self._taken = self._taken, None
        return taken if taken and not taken.done() else None

    def leave(self, seconds: float) -> None:
        with self._lock:
            self._left = True
        if (taken := self._taken) and not taken.done():
            self._abandon(taken, seconds)

    def _begin(self) -> Taken:
        return futures.Future()

    def _finish(self, taken: Taken) -> None:
        try:
            taken.set_result([next(self._frames)])
        except StopIteration:
            taken.set_result([])
        except BaseException as failure:
            taken.set_exception(failure)

    def _abandon(self, taken: Taken, seconds: float) -> None:
        futures.wait([taken], seconds)


class _AsyncIterator(_Iterator):
    """Cancelling ends a generator for good, so a camera's gets time to deliver first."""

    def __init__(self, frames: Any, unfinished: Unfinished, can_wait_ahead: bool = False) -> None:
        super().__init__(frames, unfinished, can_wait_ahead)
        self._loop, self._cancelled = asyncio.get_running_loop(), False

    def _begin(self) -> Taken:
        async def step() -> list[Any]:
            with suppress(StopAsyncIteration):
                if not self._cancelled:  # A task that is cancelled before it exists still starts.
                    return [await anext(self._frames)]
            return []

        return asyncio.run_coroutine_threadsafe(step(), self._loop)

    def _finish(self, taken: Taken) -> None:
        pass

    def _abandon(self, taken: Taken, seconds: float) -> None:
        def cancel() -> None:
            if self._taken:  # Or another stream has taken over.
                self._cancelled = True
                taken.cancel()

        with suppress(RuntimeError):  # A loop that has closed has cancelled its tasks.
            if seconds == 0 or self.can_wait_ahead:
                cancel()
            else:
                self._loop.call_soon_threadsafe(self._loop.call_later, seconds, cancel)


def to_source(frames: Any, unfinished: Unfinished) -> Source:
    if isinstance(frames, queue.Queue | queue.SimpleQueue):
        return _Queue(frames)
    if isinstance(frames, AsyncIterable | asyncio.Queue) and not isinstance(frames, Iterable):
        raise InvalidInput("asynchronous frames need an AsyncClient")
    iterator: Iterator[Any] = iter(frames)
    return _Iterator(iterator, unfinished, can_wait_ahead=isinstance(frames, Sequence))


def to_async_source(frames: Any, unfinished: Unfinished) -> Source:
    """To be called in the event loop."""

    async def queued() -> Any:
        while (frame := await frames.get()) is not None:
            yield frame

    if isinstance(frames, asyncio.Queue):
        return _AsyncIterator(queued(), unfinished, can_wait_ahead=True)
    if isinstance(frames, AsyncIterable):
        return _AsyncIterator(aiter(frames), unfinished)
    return to_source(frames, unfinished)
