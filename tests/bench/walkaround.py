"""Phone clips that circle an object: enroll each, and search a later frame. It scores cut-outs."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, Gallery, empty_gallery, serve


def hits(name: str, gallery: Gallery, data: Path, least: int) -> Iterator[Figure]:
    score = gallery.evaluate(name, data / "walkaround/truth.json")
    found = round(score["recall"] * score["images"])
    yield Figure(f"{name}: of {score['images']} clips, hit", found, least)
    yield Figure(f"{name}: false alarms", score["false_alarms"])


def steady_tracks(gallery: Gallery, data: Path) -> Figure:
    """The object is in view throughout each clip."""
    clips = sorted((data / "walkaround/enroll").iterdir())
    with serve(gallery) as server:
        steady = sum(
            [(e["event"], e["label"]) for e in server.ask("watch", "--events", clip)]
            == [("appeared", clip.stem)]
            for clip in clips
        )
    return Figure(f"walkaround: of {len(clips)} clips, with one event", steady, 12)


def measure_unaided(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "walkaround/enroll")
        yield from hits("walkaround", gallery, data, 11)
        yield steady_tracks(gallery, data)


def measure_with_boxes(data: Path) -> Iterator[Figure]:
    boxes = json.loads((data / "walkaround/first_boxes.json").read_text())
    with empty_gallery() as gallery:
        for label, box in boxes.items():
            clip = data / f"walkaround/enroll/{label}.mp4"
            gallery.train("enroll", label, clip, "--box", ",".join(map(str, box)))
        yield from hits("walkaround-boxes", gallery, data, 13)
