"""Look-alike cartons, held in the hand in shops: enroll one folder, and classify the other."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, empty_gallery

LEAST_ACCURACY = 0.88
MOST_WRONG = 0.01


def measure(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "grocery/enroll")
        score = gallery.evaluate("grocery", data / "grocery/test")
    yield Figure("grocery: accuracy", score["accuracy"], LEAST_ACCURACY)
    wrong = score["false_alarms"] / score["images"]
    yield Figure("grocery: share with a wrong label and `known` set", wrong, at_most=MOST_WRONG)
    yield Figure("grocery: share with the right label and `known` set", score["recall"])
