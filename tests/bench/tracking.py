"""Tracking beside single frames, on the unseen parts of the demo's and the handheld videos."""

from collections.abc import Iterator
from pathlib import Path

import cv2
from cv2.typing import Rect

from demo import CLIPS, is_on
from demo_reference import outline, read_frames
from handheld import BOXES, cut
from harness import ONE_THREAD, Figure, Json, Server, serve


def compare(server: Server, label: str, video: Path, truth: dict[int, Rect]) -> Iterator[Figure]:
    """Where a frame has no true box, the object's first detection counts as found."""

    def count(results: list[Json]) -> tuple[int, int]:
        found = alarms = 0
        for number, result in enumerate(results):
            hit = any(
                d["label"] == label and (number not in truth or is_on(d, truth[number]))
                for d in result["detections"]
            )
            found += hit
            alarms += len(result["detections"]) - hit
        return found, alarms

    tracked = server.ask("watch", video)
    found, alarms = count(tracked)
    found_alone, alarms_alone = count(server.ask("recognize", video))
    ids = {d["track_id"] for result in tracked for d in result["detections"] if d["label"] == label}
    yield Figure(f"tracking: of {len(tracked)} {label} frames, found in", found, found_alone)
    yield Figure(f"tracking: false alarms in the {label} video", alarms, at_most=alarms_alone)
    yield Figure(f"tracking: ids of the {label}", len(ids), at_most=1)


def measure(data: Path) -> Iterator[Figure]:
    with serve(None, ONE_THREAD) as server:
        for label in ("box", "cup"):
            server.train("enroll", label, CLIPS / f"{label}.enroll.mp4")
        for label in ("box", "cup"):
            video = CLIPS / f"{label}.unseen.mp4"
            boxes = (cv2.boundingRect(outline(label, frame)) for frame in read_frames(video))
            yield from compare(server, label, video, dict(enumerate(boxes)))
    with serve(None, ONE_THREAD) as server:
        for label, known in BOXES.items():
            start = server.scratch / f"{label}.mkv"
            server.train("enroll", label, cut(data, label, f"end_frame={min(known)}", start))
        for label, known in BOXES.items():
            rest = cut(data, label, f"start_frame={min(known)}", server.scratch / f"{label}-2.mkv")
            yield from compare(server, label, rest, {n - min(known): b for n, b in known.items()})
