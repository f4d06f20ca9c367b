"""Objects that turn in one room, searched for in others, among strangers and empty rooms."""

import json
import math
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, Gallery, empty_gallery, read_views
from protocols import overlap, turntable_samples, write_coco

LEAST_RECALL = 0.80
LEAST_PRECISION = 0.95
MOST_ROOMS_WITH_A_DETECTION = 2
MOST_STRANGERS_WITH_A_DETECTION = 2
LEAST_GOOD_CUT_OUTS = 38
GOOD_OVERLAP = 0.8
MOST_TURN_ERROR = 30  # Degrees, between two views. Each video is one turn.


def search(name: str, gallery: Gallery, data: Path) -> Iterator[Figure]:
    score = gallery.evaluate(name, data / "turntable/truth.json")
    noisy = {kind: figures["with_detection"] for kind, figures in score["kinds"].items()}
    yield Figure(f"{name}: recall", score["recall"], LEAST_RECALL)
    yield Figure(f"{name}: precision", score["precision"], LEAST_PRECISION)
    yield Figure(f"{name}: AP", score["ap"])
    yield Figure(
        f"{name}: empty or vacated rooms with a detection",
        noisy["empty"] + noisy["vacated"],
        at_most=MOST_ROOMS_WITH_A_DETECTION,
    )
    yield Figure(
        f"{name}: strangers with a detection",
        noisy["stranger"],
        at_most=MOST_STRANGERS_WITH_A_DETECTION,
    )


def check_cut_outs(gallery: Gallery, data: Path) -> Iterator[Figure]:
    boxes = json.loads((data / "turntable/enroll_boxes.json").read_text())
    overlaps: dict[str, list[float]] = {}
    turns: dict[str, list[float]] = {}
    for view in read_views(gallery.scratch / "gallery.db"):
        overlaps.setdefault(view.label, []).append(overlap(view.box, boxes[view.label][view.frame]))
        if view.turn_degrees is not None:
            true_degrees = view.frame * 360 / len(boxes[view.label])
            error = math.remainder(view.turn_degrees - true_degrees, 360)
            turns.setdefault(view.label, []).append(error)
    medians = [statistics.median(own) for own in overlaps.values()]
    yield Figure("cut-outs: median box IoU", statistics.median(medians))
    good = sum(median >= GOOD_OVERLAP for median in medians)
    yield Figure(f"cut-outs: videos with a median of {GOOD_OVERLAP}", good, LEAST_GOOD_CUT_OUTS)
    yield Figure("cut-outs: videos with a turn", len(turns))
    wrong = sum(max(errors) - min(errors) > MOST_TURN_ERROR for errors in turns.values())
    yield Figure("cut-outs: videos with a wrong turn", wrong, at_most=0)


def measure(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "turntable/enroll")
        yield from search("turntable", gallery, data)
        yield from check_cut_outs(gallery, data)


def measure_with_true_boxes(data: Path) -> Iterator[Figure]:
    """Tells the losses of finding the object in its video from those of the recognizer."""
    with empty_gallery() as gallery:
        samples = list(turntable_samples(data, gallery.scratch))
        gallery.train("import", write_coco(gallery.scratch / "boxes.json", samples))
        for figure in search("turntable-boxes", gallery, data):
            yield Figure(figure.name, figure.value)
