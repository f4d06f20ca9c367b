"""A stream to the server that is opened again whenever it fails."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ventral

_RETRY_SECONDS = 0.5


class Link:
    """Calls take(header, result) on a thread of its own, for results no older than `max_age`."""

    def __init__(
        self,
        open_stream: Callable[[], ventral.Stream],
        max_age: float,
        take: Callable[[Any, ventral.Result], None],
        warn: Callable[[str], None],
    ) -> None:
        self._open, self._max_age, self._take, self._warn = open_stream, max_age, take, warn
        self._lock = threading.Lock()
        self._stream: ventral.Stream | None = None
        self._sent: dict[str, tuple[Any, float]] = {}
        self._count = 0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def send(self, header: Any, frame: ventral.Frame, include_frame: bool) -> None:
        """Never waits. Without a server, the frame is dropped."""
        with self._lock:
            self._count += 1
            name, now, stream = str(self._count), time.monotonic(), self._stream
            self._sent = {k: v for k, v in self._sent.items() if now - v[1] <= self._max_age}
            self._sent[name] = header, now
        try:
            if stream:
                stream.send(replace(frame, id=name), include_frame=include_frame)
        except ventral.Error as error:
            self._warn(str(error))

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self._stream:
                self._stream.close()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._lock:
                if self._closed.is_set():
                    return
                self._stream = stream = self._open()
            with stream:
                self._read(stream)
            self._closed.wait(_RETRY_SECONDS)

    def _read(self, stream: ventral.Stream) -> None:
        while True:
            try:
                result = stream.receive()
            except ventral.Error as error:
                self._warn(str(error))
                result = None
            if result is None and stream.ended:
                return
            with self._lock:
                sent = self._sent.get(result.frame_id) if result else None
            if result and sent and time.monotonic() - sent[1] <= self._max_age:
                self._take(sent[0], result)
