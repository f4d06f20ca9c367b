"""A teddy bear in the hand, and a camera around an apple: enroll half a video, search the rest."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from demo_reference import paint_out, read_frames
from harness import Figure, empty_gallery
from protocols import Box, Sample, write_coco, write_frame

LEAST_RECALL = 0.80

# Every tenth frame of each second half, by its number from 0. These boxes are model-labelled: they
# were read off the frames under a grid, without the recognizer.
BOXES: dict[str, dict[int, Box]] = {
    "apple": {25: (387, 176, 332, 327), 35: (383, 112, 340, 344), 45: (351, 129, 341, 342)},
    "teddy": {
        70: (0, 147, 238, 302),
        80: (61, 138, 271, 279),
        90: (152, 92, 216, 308),
        100: (112, 86, 256, 289),
        110: (9, 93, 276, 294),
        120: (34, 118, 172, 293),
        130: (0, 126, 166, 307),
        140: (0, 123, 156, 303),
    },
}


def cut(data: Path, label: str, trim: str, clip: Path) -> Path:
    """Without loss, so that Ventral sees the video's own pixels."""
    output = ["-vf", f"trim={trim},setpts=PTS-STARTPTS", "-an", "-codec:v", "ffv1", str(clip)]
    video = str(data / f"handheld/{label}.mp4")
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", video, *output], check=True)
    return clip


def measure(data: Path) -> Iterator[Figure]:
    shown: list[Sample] = []
    painted: list[Sample] = []
    with empty_gallery() as gallery:
        for label, boxes in BOXES.items():
            video = data / f"handheld/{label}.mp4"
            start = cut(data, label, f"end_frame={min(boxes)}", gallery.scratch / f"{label}.mkv")
            gallery.train("enroll", label, start)
            for number, frame in enumerate(read_frames(video)):
                if number not in boxes:
                    continue
                x, y, width, height = boxes[number]
                corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) + np.array(
                    (x, y)
                )
                stem = gallery.scratch / f"{label}-{number}"
                shown.append(Sample(write_frame(Path(f"{stem}.jpg"), frame), label, boxes[number]))
                without = paint_out(frame, corners.astype(np.int32))
                painted.append(Sample(write_frame(Path(f"{stem}-out.jpg"), without), label))
        found = gallery.evaluate("handheld", write_coco(gallery.scratch / "shown.json", shown))
        silent = gallery.evaluate("painted-out", write_coco(gallery.scratch / "out.json", painted))
    for label in BOXES:
        recall = found["labels"][label]["recall"]
        yield Figure(
            f"handheld: share of {len(BOXES[label])} {label} frames hit", recall, LEAST_RECALL
        )
    yield Figure("handheld: false alarms beside the object", found["false_alarms"])
    yield Figure("handheld: detections, painted out", silent["false_alarms"], at_most=0)
