"""Look-alike cartons, held in the hand in shops: enroll one folder, and classify the other."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, empty_gallery

LEAST_ACCURACY = 0.88


def measure(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "grocery/enroll")
        score = gallery.evaluate("grocery", data / "grocery/test")
    yield Figure("grocery: accuracy", score["accuracy"], LEAST_ACCURACY)
