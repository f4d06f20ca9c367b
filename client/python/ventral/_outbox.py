"""The frames that are sent to a stream, on their way to gRPC's thread."""

import threading
from collections import deque
from collections.abc import Iterator
from typing import Any

from ._errors import Timeout

# More would wait in the socket, where no newer frame can replace them.
_MOST_UNANSWERED = 3


class Outbox:
    """Holds one request. A newer one replaces it, or if `lossless`, waits. Thread-safe."""

    def __init__(self, lossless: bool) -> None:
        self._lossless = lossless
        self._changed = threading.Condition()
        self._waiting: deque[Any] = deque(maxlen=1)
        self._taken = self._answered = self._dropped = 0
        self._drops_before: deque[int] = deque()  # For each frame that is unanswered.
        self._finished = False

    def put(self, request: Any, timeout: float | None) -> bool:
        """False once it is finished."""
        with self._changed:
            if not self._changed.wait_for(
                lambda: self._finished or not (self._lossless and self._waiting), timeout
            ):
                raise Timeout(f"the server took no frame within {timeout} seconds")
            if self._finished:
                return False
            self._dropped += len(self._waiting)
            self._waiting.append(request)
            self._changed.notify_all()
            return True

    def __iter__(self) -> Iterator[Any]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._finished or (self._waiting and self._room()))
                if not self._waiting:
                    return
                request = self._waiting.pop()
                self._taken += 1
                self._drops_before.append(self._dropped)
                self._changed.notify_all()
            yield request

    def _room(self) -> bool:
        return self._lossless or self._taken - self._answered < _MOST_UNANSWERED

    def answer(self, frames: int) -> int:
        """The server has searched or dropped so many. Returns how many before were dropped here."""
        with self._changed:
            dropped = [self._drops_before.popleft() for _ in range(frames - self._answered)]
            self._answered = frames
            self._changed.notify_all()
            return dropped[-1]

    def finish(self) -> None:
        with self._changed:
            self._finished = True
            self._changed.notify_all()
