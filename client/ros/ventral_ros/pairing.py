"""Gives each image the depth that was taken with it."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

_KEPT = 15  # Half a second of depth images.
_PATIENCE_SECONDS = 0.2  # Then an image goes on without depth.


def _apart(first: Any, second: Any) -> float:
    a, b = first.header.stamp, second.header.stamp
    return float(abs(a.sec - b.sec + (a.nanosec - b.nanosec) / 1e9))


class Pairing:
    """Calls take(image, depth or None) for the newest image that is ready. Not thread-safe."""

    def __init__(self, tolerance: float, take: Callable[[Any, Any], None]) -> None:
        self._tolerance, self._take = tolerance, take
        self._images: deque[tuple[Any, float]] = deque()
        self._depths: deque[Any] = deque(maxlen=_KEPT)

    def add_image(self, image: Any) -> None:
        self._images.append((image, time.monotonic()))
        self.poll()

    def add_depth(self, depth: Any) -> None:
        self._depths.appendleft(depth)
        self.poll()

    def poll(self) -> None:
        for number, (image, arrival) in reversed(list(enumerate(self._images))):
            near = [depth for depth in self._depths if _apart(image, depth) <= self._tolerance]
            if near or time.monotonic() - arrival > _PATIENCE_SECONDS:
                for _ in range(number + 1):
                    self._images.popleft()
                self._take(image, min(near, key=lambda depth: _apart(image, depth), default=None))
                return
