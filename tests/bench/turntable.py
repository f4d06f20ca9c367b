"""Objects that turn in one room, searched for in others, among strangers and empty rooms."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Figure, empty_gallery, run
from protocols import turntable_samples, write_coco

LEAST_RECALL = 0.80
LEAST_PRECISION = 0.95
MOST_ROOMS_WITH_A_DETECTION = 2
MOST_STRANGERS_WITH_A_DETECTION = 6
LEAST_GOOD_CUT_OUTS = 36


def search(name: str, source: Path, data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", source)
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


def measure(data: Path) -> Iterator[Figure]:
    return search("turntable", data / "turntable/enroll", data)


def measure_with_true_boxes(data: Path) -> Iterator[Figure]:
    """Tells the losses of finding the object in its video from those of the recognizer."""
    with TemporaryDirectory(prefix="ventral-accuracy-") as folder:
        boxes = write_coco(Path(folder, "boxes.json"), list(turntable_samples(data, Path(folder))))
        for figure in search("turntable-boxes", boxes, data):
            yield Figure(figure.name, figure.value)


def measure_cut_outs(data: Path) -> Iterator[Figure]:
    folder = data / "turntable"
    table = run("ventral-bench-cut-outs", folder / "enroll", folder / "enroll_boxes.json")
    good = int(table.splitlines()[-1].split()[0])
    yield Figure("cut-outs: videos with a median box IoU of 0.8", good, LEAST_GOOD_CUT_OUTS)
