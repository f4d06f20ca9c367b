"""Runs the real programs for the accuracy sets."""

import json
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike

BUILD = Path(__file__).resolve().parents[2] / "build"
REPORTS = BUILD / "accuracy"
# With more, timing would decide which earlier frame of a stream each one is compared with.
ONE_THREAD = "--threads=1"

Json = dict[str, Any]


@dataclass(frozen=True)
class Figure:
    """A measured value, and the range that it must lie in."""

    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    def passes(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


@dataclass(frozen=True)
class View:
    label: str
    source: str
    frame: int
    box: tuple[int, int, int, int]
    turn_degrees: float | None
    bgr: MatLike
    mask: MatLike


def read_views(gallery: Path) -> Iterator[View]:
    columns = "label, source_name, source_frame, box_x, box_y, box_width, box_height, turn_degrees"
    query = f"SELECT {columns}, pixels_jpeg, mask_png FROM views JOIN objects o ON o.id = object_id"
    with closing(sqlite3.connect(gallery)) as database:
        for label, source, frame, x, y, width, height, turn, *files in database.execute(query):
            bgr, mask = (cv2.imdecode(np.frombuffer(file, np.uint8), -1) for file in files)
            assert bgr is not None and mask is not None
            yield View(label, source, frame, (x, y, width, height), turn, bgr, mask)


@dataclass(frozen=True)
class Server:
    address: str
    scratch: Path  # Goes when the server does.

    def train(self, command: str, *arguments: str | Path) -> None:
        run("ventral-trainer", command, "--server", self.address, *arguments)

    def call(self, *arguments: str | Path) -> str:
        return run("ventral", "--server", self.address, *arguments)

    def ask(self, command: str, *arguments: str | Path) -> list[Json]:
        """Runs a command of `ventral`, such as `recognize`, and returns each line of its JSON."""
        output = self.call(*command.split(), "--json", *arguments)
        return [json.loads(line) for line in output.splitlines()]


@dataclass(frozen=True)
class Gallery:
    """A gallery file, which the trainer fills and scores with no server."""

    scratch: Path  # Holds the file, and goes when it does.

    def train(self, command: str, *arguments: str | Path) -> str:
        return run("ventral-trainer", command, "--gallery", self.scratch / "gallery.db", *arguments)

    def evaluate(self, name: str, source: Path, *flags: str) -> Json:
        """Returns the figures, and leaves the report in REPORTS under `name`."""
        REPORTS.mkdir(exist_ok=True)
        report = REPORTS / f"{name}.html"
        return dict(
            json.loads(self.train("evaluate", source, "--json", "--report", report, *flags))
        )


@contextmanager
def empty_gallery() -> Iterator[Gallery]:
    with tempfile.TemporaryDirectory(prefix="ventral-accuracy-") as folder:
        yield Gallery(Path(folder))


@contextmanager
def serve(gallery: Gallery | None = None, *more_flags: str) -> Iterator[Server]:
    """A server with the shipped model, and by default an empty gallery."""
    with tempfile.TemporaryDirectory(prefix="ventral-accuracy-") as folder:
        log = Path(folder, "server.log")
        flags = [
            "--gallery",
            f"{gallery.scratch if gallery else folder}/gallery.db",
            "--listen",
            "127.0.0.1:0",
        ]
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [BUILD / "bin/ventral-server", *flags, *more_flags],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            ) as process,
        ):
            try:
                assert process.stdout is not None
                announcement = process.stdout.readline()
                if not announcement:
                    raise RuntimeError(f"the server did not start: {log.read_text()}")
                yield Server(announcement.split()[-1], Path(folder))
            finally:
                process.terminate()


def run(program: str, *arguments: str | Path) -> str:
    command = [BUILD / "bin" / program, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
