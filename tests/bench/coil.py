"""COIL-100: enroll evenly spaced views of each object from 0 degrees, and classify all others."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, empty_gallery
from protocols import COIL_VIEWS, coil_split

LEAST_ACCURACY = (0.94, 0.99, 0.998)  # For each of COIL_VIEWS.


def accuracy(data: Path, views: int) -> float:
    with empty_gallery() as gallery:
        for sample in coil_split(data, views)[0]:
            folder = gallery.scratch / "enroll" / sample.label
            folder.mkdir(parents=True, exist_ok=True)
            (folder / sample.file.name).symlink_to(sample.file)
        gallery.train("import", gallery.scratch / "enroll")
        score = gallery.evaluate(f"coil-{views}", data / "coil-100", f"--enrolled-views={views}")
    return float(score["accuracy"])


def measure(data: Path) -> Iterator[Figure]:
    for views, least in zip(COIL_VIEWS, LEAST_ACCURACY, strict=True):
        yield Figure(f"coil-100: accuracy with {views} views", accuracy(data, views), least)
