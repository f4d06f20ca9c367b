"""Small plain objects on a crowded desk: enroll their boxes, and search other frames."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, empty_gallery

LEAST_AP = 0.302  # Just above SIFT's 0.3016, from `./run peers DATA sift desk`.
SMALLEST_OBJECT_PIXELS = 40


def measure(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "desk/enroll.json")
        truth = data / "desk/truth.json"
        score = gallery.evaluate("desk", truth, f"--min-size={SMALLEST_OBJECT_PIXELS}")
    yield Figure("desk: AP", score["ap"], LEAST_AP)
    yield Figure("desk: recall", score["recall"])
    yield Figure("desk: precision", score["precision"])
