"""Measures another method on the sets that Ventral is measured on."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from cv2.typing import MatLike

import protocols
from peers import dense, networks, scenes, sift
from protocols import Sample

NETWORKS = {"resnet18": networks.resnet, "dinov2-small": networks.dinov2}
SCENE_SETS = ("belongings", "drinks", "table-top", "covers", "desk", "turntable")
SETS = (*SCENE_SETS, "grocery", "coil-100")
COIL_STRIDE = 17  # Shares no factor with an object's 72 views, so every angle is tested as often.


def splits(
    name: str, data: Path, scratch: Path
) -> Iterator[tuple[str, list[Sample], list[Sample]]]:
    """The title, the enrolled views and the test views of each experiment on a set."""
    folder = data / name
    if name == "coil-100":
        for views in protocols.COIL_VIEWS:
            yield f"{name}, {views} views", *protocols.coil_split(data, views, COIL_STRIDE)
    elif name in ("grocery", "covers"):
        enrolled = protocols.folder_samples(folder / "enroll")
        yield name, enrolled, protocols.folder_samples(folder / "test")
    else:
        if name == "turntable":
            enrolled = list(protocols.turntable_samples(data, scratch))
        elif name == "table-top":
            enrolled = protocols.folder_samples(folder / "enroll")
        else:
            enrolled = protocols.coco_samples(folder / "enroll.json")
        yield name, enrolled, protocols.coco_samples(folder / "truth.json")


def detectors(peer: str, enrolled: list[Sample], data: Path) -> Iterator[tuple[str, scenes.Detect]]:
    if peer == "sift":
        yield "whole", sift.Matcher(enrolled).detect
        yield "cut out", sift.Matcher(enrolled, cut_out=True).detect
    else:
        yield "cut out", dense.Matcher(enrolled, data).detect


class Timed:
    def __init__(self, detect: scenes.Detect) -> None:
        self._detect = detect
        self._seconds: list[float] = []

    def __call__(self, frame: MatLike) -> list[scenes.Found]:
        start = time.perf_counter()
        found = self._detect(frame)
        self._seconds.append(time.perf_counter() - start)
        return found

    def milliseconds(self) -> float:
        return 1000 * statistics.mean(self._seconds)


def show(title: str, figures: dict[str, float]) -> None:
    values = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
    print(f"{title}: {values}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run peers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds a folder for each set")
    parser.add_argument("peer", choices=["sift", "dense-resnet18", *NETWORKS])
    parser.add_argument("sets", nargs="*", help=f"any of {', '.join(SETS)}; the default is all")
    arguments = parser.parse_args()

    network = NETWORKS.get(arguments.peer)
    top_1 = networks.NearestView(network()).top_1 if network else sift.top_1
    known = SCENE_SETS if arguments.peer == "dense-resnet18" else SETS
    if unknown := set(arguments.sets) - set(known):
        parser.error(f"no such set for this peer: {', '.join(sorted(unknown))}")
    for name in arguments.sets or known:
        with tempfile.TemporaryDirectory(prefix="ventral-peers-") as scratch:
            for title, enrolled, tests in splits(name, arguments.data, Path(scratch)):
                if network or name not in SCENE_SETS:
                    show(f"{title}, {len(tests)} tests", top_1(enrolled, tests))
                    continue
                for variant, detect in detectors(arguments.peer, enrolled, arguments.data):
                    timed = Timed(detect)
                    figures = (
                        scenes.measure_labels(timed, tests)
                        if name == "covers"
                        else scenes.measure_boxes(timed, arguments.data / name / "truth.json")
                    )
                    show(f"{title}, {variant}", figures | {"ms a frame": timed.milliseconds()})


if __name__ == "__main__":
    main()
