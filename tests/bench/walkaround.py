"""Phone clips that circle an object: enroll each, and search a later frame. It scores cut-outs."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, Gallery, empty_gallery


def hits(name: str, gallery: Gallery, data: Path, least: int) -> Iterator[Figure]:
    score = gallery.evaluate(name, data / "walkaround/truth.json")
    found = round(score["recall"] * score["images"])
    yield Figure(f"{name}: of {score['images']} clips, hit", found, least)
    yield Figure(f"{name}: false alarms", score["false_alarms"])


def measure_unaided(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "walkaround/enroll")
        yield from hits("walkaround", gallery, data, 11)


def measure_with_boxes(data: Path) -> Iterator[Figure]:
    boxes = json.loads((data / "walkaround/first_boxes.json").read_text())
    with empty_gallery() as gallery:
        for label, box in boxes.items():
            clip = data / f"walkaround/enroll/{label}.mp4"
            gallery.train("enroll", label, clip, "--box", ",".join(map(str, box)))
        yield from hits("walkaround-boxes", gallery, data, 13)
