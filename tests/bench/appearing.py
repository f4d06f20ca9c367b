"""Objects that appear before a camera that stands still, and leave, beside single frames."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from demo import is_on
from harness import ONE_THREAD, Figure, Json, serve
from protocols import read_image

FRAME = (640, 480)
NOISE = 3  # Gray levels, in each pixel and frame.
STAGES = (False, False, True, True, True, False)  # Whether each frame shows the object.
THIRD, GONE = 4, 5  # Among those.
MOST_LOST = 0.02


def painted_out(picture: MatLike, box: list[int]) -> MatLike:
    x, y, width, height = box
    hidden = picture.copy()
    part = hidden[y : y + height, x : x + width]
    part[:] = np.median(picture, axis=(0, 1))
    return hidden


def film(folder: Path, video: Path) -> list[tuple[str, list[int]]]:
    """Writes STAGES for one object of each photo, and returns their labels and boxes."""
    coco = json.loads((folder / "truth.json").read_text())
    labels = {category["id"]: category["name"] for category in coco["categories"]}
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 2, FRAME)
    noise = np.zeros((*FRAME[::-1], 3), np.int16)
    cv2.setRNGSeed(1)
    shown = []
    for number, image in enumerate(coco["images"]):
        entries = [entry for entry in coco["annotations"] if entry["image_id"] == image["id"]]
        entry = entries[number % len(entries)]
        box = [max(0, round(side)) for side in entry["bbox"]]
        picture = read_image(folder / image["file_name"])
        for visible in STAGES:
            cv2.randn(noise, np.zeros(3), np.full(3, NOISE))
            scene = picture if visible else painted_out(picture, box)
            writer.write(cv2.add(scene, noise, dtype=cv2.CV_8U))
        shown.append((labels[entry["category_id"]], box))
    writer.release()
    return shown


def measure(data: Path) -> Iterator[Figure]:
    with serve(None, ONE_THREAD) as server:
        server.train("import", data / "drinks/enroll.json")
        video = server.scratch / "appearing.avi"
        shown = film(data / "drinks", video)
        tracked, single = server.ask("watch", video), server.ask("recognize", video)

    def hits(results: list[Json]) -> NDArray[np.bool_]:
        """For each object and stage, whether it is observed."""
        return np.array(
            [
                any(
                    found["label"] == label and found.get("observed", True) and is_on(found, box)
                    for found in result["detections"]
                )
                for (label, box), result in zip(
                    (one for one in shown for _ in STAGES), results, strict=True
                )
            ]
        ).reshape(-1, len(STAGES))

    alone, streamed = hits(single), hits(tracked)
    # A track, too, takes two sightings.
    twice = float(np.mean(alone[:, THIRD] & (alone[:, THIRD - 1] | alone[:, THIRD - 2])))
    yield Figure(f"appearing: of {len(shown)} objects, found twice in single frames", twice)
    yield Figure(
        "appearing: on a stream, by the third", streamed[:, THIRD].mean(), twice - MOST_LOST
    )
    yield Figure(
        "appearing: observed once gone", streamed[:, GONE].mean(), at_most=alone[:, GONE].mean()
    )
