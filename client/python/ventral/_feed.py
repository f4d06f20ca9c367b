"""When a stream takes its next frame."""

import threading
import time
from collections.abc import Iterator
from typing import Any

from ._sources import Source

_PAUSE_SECONDS = 0.25  # A source that takes longer over a frame is not a running camera.
_FIRST_TRIAL = 8  # In frames. A camera cannot get far ahead in so few.
_TRIAL_BACKOFF = 8  # A trial that fails delays a result by a pause, so they soon become rare.


class Feed:
    """Hands a source's frames to gRPC's thread.

    A wait in the caller's iterator cannot be called off. If the caller left the stream during one,
    it would swallow the next frame, whenever that came. So the feed starts in step: it takes a
    frame only while the caller waits for a result that no earlier frame will give.

    A camera that is faster than that would build up a backlog. So after some frames that came
    without a pause, the feed tries taking one more. If that comes too, the source runs by itself,
    and is read ahead until it pauses.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._changed = threading.Condition()
        self._taken = self._answered = 0
        self._asked = self._ended = False
        self._steady = 0  # Frames since the last pause.
        self._trial_at = _FIRST_TRIAL
        self._due = 0.0  # When a running camera will have given the frame that is being taken.

    def __iter__(self) -> Iterator[Any]:
        try:
            while self._wait_for_turn():
                self._due = time.monotonic() + _PAUSE_SECONDS
                if not (frame := self._source.take()):
                    return
                with self._changed:
                    self._taken += 1
                    paused = time.monotonic() > self._due
                    self._steady = 0 if paused else self._steady + 1
                    self._changed.notify_all()
                yield frame[0]
        finally:
            self._end()

    def _wait_for_turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self._ended
                    or self._source.can_wait_ahead
                    or self._steady >= self._trial_at
                    or (self._asked and self._answered == self._taken)
                )
            )
            return not self._ended

    def ask(self) -> None:
        """The caller waits for a result."""
        with self._changed:
            self._asked = True
            self._changed.notify_all()

    def answer(self, frames: int) -> None:
        """The caller is about to get a result. So many frames were searched or dropped by now."""
        with self._changed:
            self._asked, self._answered = False, frames
            if self._source.can_wait_ahead or self._steady != self._trial_at:
                return
            taken = self._taken
            if not self._changed.wait_for(
                lambda: self._ended or self._taken > taken, _PAUSE_SECONDS
            ):
                self._trial_at *= _TRIAL_BACKOFF
                self._due = 0.0

    def leave(self) -> None:
        self._end()
        self._source.leave(max(0, self._due - time.monotonic()))

    def _end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()
