"""Which pictures of each set are enrolled and which are tested, for Ventral and its peers alike."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2.typing import MatLike

from demo_reference import read_frames

COIL_VIEWS = (4, 8, 18)
TURNTABLE_VIEWS = 18  # Of each video, where the true boxes are enrolled: one every 20 degrees.
FRAME_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 98)  # Loses far less than the videos' own codec did.

Box = tuple[int, int, int, int]  # x, y, width, height.


@dataclass(frozen=True)
class Sample:
    """One view of an object: a whole image, or a box in one."""

    file: Path
    label: str
    box: Box | None = None

    def read(self) -> MatLike:
        return read_image(self.file)


def read_image(file: Path) -> MatLike:
    image = cv2.imread(str(file))
    if image is None:
        raise SystemExit(f"cannot read {file}")
    return image


def overlap(a: Sequence[int], b: Sequence[int]) -> float:
    """Intersection over union, of two boxes."""
    across = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    down = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(across, 0) * max(down, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def coil_split(data: Path, views: int, stride: int = 1) -> tuple[list[Sample], list[Sample]]:
    """Evenly spaced views from 0 degrees, and those of every `stride`th view that are left."""
    names = {file: file.stem.split("__") for file in (data / "coil-100").glob("obj*__*.*")}
    if not names:
        raise SystemExit(f"{data / 'coil-100'} holds no image named objN__DEGREES")
    ordered = sorted((label, int(degrees), file) for file, (label, degrees) in names.items())
    step = 360 // views
    return (
        [Sample(file, label) for label, degrees, file in ordered if degrees % step == 0],
        [Sample(file, label) for label, degrees, file in ordered[::stride] if degrees % step],
    )


def folder_samples(folder: Path) -> list[Sample]:
    return [Sample(file, file.parent.name) for file in sorted(folder.glob("*/*"))]


def coco_samples(file: Path) -> list[Sample]:
    """The boxes of a COCO file, without those marked iscrowd."""
    coco = json.loads(file.read_text())
    images = {image["id"]: file.parent / image["file_name"] for image in coco["images"]}
    labels = {category["id"]: category["name"] for category in coco["categories"]}
    return [
        Sample(images[entry["image_id"]], labels[entry["category_id"]], tuple(entry["bbox"]))
        for entry in coco["annotations"]
        if not entry["iscrowd"]
    ]


def write_coco(file: Path, samples: list[Sample]) -> Path:
    """Takes samples that each have an image of their own. Those without a box mark nothing."""
    labels = sorted({sample.label for sample in samples})
    coco = {
        "images": [
            {"id": n, "file_name": str(s.file), "kind": "shown" if s.box else "empty"}
            for n, s in enumerate(samples)
        ],
        "categories": [{"id": n, "name": label} for n, label in enumerate(labels)],
        "annotations": [
            {"image_id": n, "category_id": labels.index(s.label), "bbox": s.box}
            for n, s in enumerate(samples)
            if s.box
        ],
    }
    file.write_text(json.dumps(coco))
    return file


def write_frame(file: Path, frame: MatLike) -> Path:
    cv2.imwrite(str(file), frame, FRAME_QUALITY)
    return file


def turntable_samples(data: Path, scratch: Path) -> Iterator[Sample]:
    """Evenly spaced frames of each video, written into `scratch`, with their true boxes."""
    for label, boxes in json.loads((data / "turntable/enroll_boxes.json").read_text()).items():
        wanted = {view * len(boxes) // TURNTABLE_VIEWS for view in range(TURNTABLE_VIEWS)}
        for number, frame in enumerate(read_frames(data / f"turntable/enroll/{label}.mp4")):
            if number in wanted:
                file = write_frame(scratch / f"{label}-{number}.jpg", frame)
                yield Sample(file, label, tuple(boxes[number]))
