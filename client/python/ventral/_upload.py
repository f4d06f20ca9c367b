"""One enrollment: what the client sends, and what it makes of the replies."""

import inspect
import os
import re
import struct
import zlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from ._api import message
from ._calls import Region, to_box
from ._connection import Connection
from ._errors import InvalidInput
from ._frames import Color, Picture, to_frame
from ._hints import Hint, LeaveOut, Marked
from ._replies import Exchange, Replies
from ._results import Enrollment, Progress, Report, plain, to_receipt, to_report

_CHUNK_BYTES = 1 << 20
_RETRY_SECONDS = (0.02, 0.04, 0.08, 0.16)  # As for the other calls that are safe to repeat.
_STILLS = "jpg jpeg png webp bmp tif tiff heic heif avif"
_MEDIA = f"{_STILLS} mp4 m4v mov 3gp mkv webm avi mts mpg mpeg ogv y4m"
_PNG_TYPES = {"mono8": (1, 0), "rgb8": (3, 2), "bgr8": (3, 2), "rgba8": (4, 6), "bgra8": (4, 6)}


def _to_png(raw: Any) -> bytes:
    """An upload is made of files, and this one needs no imaging library."""
    if raw.encoding not in _PNG_TYPES:
        raise InvalidInput(f"convert {raw.encoding} to one of {', '.join(_PNG_TYPES)} to enroll it")
    channels, kind = _PNG_TYPES[raw.encoding]
    data, size, rows = raw.data, raw.width * channels, bytearray()
    for y in range(raw.height):
        row = bytearray(data[y * (raw.step or size) : y * (raw.step or size) + size])
        if raw.encoding.startswith("bgr"):
            row[0::channels], row[2::channels] = row[2::channels], row[0::channels]
        rows += b"\0" + row
    chunks = [
        b"IHDR" + struct.pack(">IIBBxxx", raw.width, raw.height, 8, kind),
        b"IDAT" + zlib.compress(rows, 1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def _list_folder(folder: Path) -> list[Path]:
    """Its images and videos, frame2 before frame10."""
    paths = [
        p
        for p in folder.iterdir()
        if p.suffix[1:].lower() in _MEDIA.split() and not p.name.startswith(".")
    ]
    if not paths:
        raise InvalidInput(f"{folder} holds no image or video")
    return sorted(
        paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)
    )


def _open_each(
    inputs: list[Marked], color: Color | None
) -> Iterator[tuple[dict[str, Any], BinaryIO, Marked]]:
    """Each file, with the fields of its EnrollmentFile and the input that it is of."""
    for number, marked in enumerate(inputs, 1):
        given = marked.input
        if isinstance(given, str | os.PathLike):
            is_folder = Path(given).is_dir()
            for path in _list_folder(Path(given)) if is_folder else [Path(given)]:
                name = os.fsencode(path).decode(errors="replace")
                with path.open("rb") as file:
                    yield {"name": name, "skip_if_unreadable": is_folder}, file, marked
        else:
            frame = to_frame(given, color)
            if frame.bayer_encoding:
                raise InvalidInput(f"convert {frame.bayer_encoding} to bgr8 to enroll it")
            yield (
                {"name": f"input {number}"},
                BytesIO(_to_png(frame.raw) if frame.HasField("raw") else frame.image),
                marked,
            )


class Upload:
    def __init__(
        self,
        label: str,
        *inputs: "Picture | Marked",
        color: Color | None = None,
        camera: str | None = None,
        seconds: float | None = None,
        box: Region | None = None,
        hints: Sequence[Hint] = (),
        as_video: bool = False,
        max_views: int | None = None,
        key: str | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        confirm: Callable[[Report], bool | LeaveOut | Awaitable[bool | LeaveOut]] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Teaches an object, or adds views to it.

        Inputs are videos, stills or folders by their paths, or pictures. Or give `camera`, to
        record the next `seconds` with one of the server's. `box` is around the object in each
        still or first frame. `hints` hold for each input too, and those of a `Marked` one for it
        alone. With `as_video`, the stills are the frames of one video. `confirm` sees the report,
        and says whether to store the views, or which to `LeaveOut`. With `AsyncClient`, both
        callbacks can be async. `timeout` is for all of it.
        """
        if hints and camera is not None:
            raise InvalidInput("a camera takes only a box, for its first frame")
        self._inputs = [i if isinstance(i, Marked) else Marked(i, hints=()) for i in inputs]
        self._color, self._box, self._hints = color, to_box(box), hints
        self._as_video, self._timeout = as_video, timeout
        self._settings = {
            "label": label,
            "max_views": max_views,
            "idempotency_key": key,
            "stills_as_video": as_video,
            "preview": confirm is not None,
            "contact_sheet": True,
        }
        self._recording = (
            None if camera is None else {"camera": camera, "seconds": seconds, "box": self._box}
        )
        self._on_progress, self._confirm = on_progress, confirm
        self._decisions: SimpleQueue[Any] = SimpleQueue()
        self.outcome = Enrollment()

    @contextmanager
    def start(self, connection: Connection) -> Iterator[Replies[Any]]:
        """Gives the replies, each of which is for `take` and then `respond`."""
        paths = [Path(i.input) for i in self._inputs if isinstance(i.input, str | os.PathLike)]
        rereadable = all(path.is_file() or path.is_dir() for path in paths)  # Unlike a pipe.
        retry_seconds = _RETRY_SECONDS if rereadable and not self._recording else ()
        try:
            yield Exchange(
                connection,
                "Enroll",
                self._attempt,
                lambda reply: reply,
                retry_seconds,
                self._timeout,
            )
        finally:
            self._decisions.put(None)

    def _attempt(self) -> Iterator[Any]:
        self._decisions.put(None)  # Lets the thread of the attempt before go.
        self._decisions = SimpleQueue()
        return self._requests(self._decisions)

    def _requests(self, decisions: SimpleQueue[Any]) -> Iterator[Any]:
        yield message("EnrollRequest", settings=self._settings)
        previous = None
        for header, file, marked in _open_each(self._inputs, self._color):
            # Of a video's frames, only the first carries what is said of them all.
            hints = [] if self._as_video and marked is previous else list(marked.hints)
            if previous is None or not self._as_video:
                header["box"] = self._box
                hints += self._hints
            previous = marked
            header["hints"] = [hint.fields() for hint in hints]
            yield message("EnrollRequest", file=header)
            while chunk := file.read(_CHUNK_BYTES):
                yield message("EnrollRequest", chunk=chunk)
        if self._recording:
            yield message("EnrollRequest", recording=self._recording)
        yield message("EnrollRequest", upload_end={})
        yield from iter(decisions.get, None)

    def take(self, reply: Any) -> object:
        """Returns what the caller's callback did, which the client may have to await."""
        if reply.HasField("progress") and self._on_progress is not None:
            return self._on_progress(plain(Progress, reply.progress))
        if reply.HasField("receipt"):
            self.outcome = replace(self.outcome, receipt=to_receipt(reply.receipt))
        if reply.HasField("report"):
            report = to_report(reply.report)
            self.outcome = Enrollment(report)
            if self._confirm is not None:
                return self._confirm(report)
        return None

    def respond(self, reply: Any, answer: object) -> None:
        if reply.HasField("report") and self._confirm is not None:
            if inspect.isawaitable(answer) or isinstance(answer, Future):
                raise InvalidInput("confirm must give its answer, not a promise of one")
            leave_out = answer.numbers if isinstance(answer, LeaveOut) else []
            decision = {"commit": bool(answer), "leave_out": leave_out}
            self._decisions.put(message("EnrollRequest", decision=decision))
