"""Measures another method on the sets that Ventral is measured on."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import protocols
from peers import networks, sift, sift_scenes
from protocols import Sample

NETWORKS = {"resnet18": networks.resnet, "dinov2-small": networks.dinov2}
SCENE_SETS = ("desk", "turntable")
SETS = ("grocery", *SCENE_SETS, "coil-100")
COIL_STRIDE = 17  # Shares no factor with an object's 72 views, so every angle is tested as often.


def splits(
    name: str, data: Path, scratch: Path
) -> Iterator[tuple[str, list[Sample], list[Sample]]]:
    """The title, the enrolled views and the test views of each experiment on a set."""
    folder = data / name
    if name == "coil-100":
        for views in protocols.COIL_VIEWS:
            yield f"{name}, {views} views", *protocols.coil_split(data, views, COIL_STRIDE)
    elif name == "grocery":
        enrolled = protocols.folder_samples(folder / "enroll")
        yield name, enrolled, protocols.folder_samples(folder / "test")
    else:
        enrolled = (
            protocols.coco_samples(folder / "enroll.json")
            if name == "desk"
            else list(protocols.turntable_samples(data, scratch))
        )
        yield name, enrolled, protocols.coco_samples(folder / "truth.json")


def show(title: str, figures: dict[str, float]) -> None:
    values = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
    print(f"{title}: {values}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run peers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds a folder for each set")
    parser.add_argument("peer", choices=["sift", *NETWORKS])
    parser.add_argument("sets", nargs="*", help=f"any of {', '.join(SETS)}; the default is all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")

    network = NETWORKS.get(arguments.peer)
    top_1 = networks.NearestView(network()).top_1 if network else sift.top_1
    for name in arguments.sets or SETS:
        with tempfile.TemporaryDirectory(prefix="ventral-peers-") as scratch:
            for title, enrolled, tests in splits(name, arguments.data, Path(scratch)):
                if network or name not in SCENE_SETS:
                    show(f"{title}, {len(tests)} tests", top_1(enrolled, tests))
                    continue
                truth = arguments.data / name / "truth.json"
                for variant, figures in sift_scenes.measure(enrolled, truth).items():
                    show(f"{title}, {variant}", figures)


if __name__ == "__main__":
    main()
