"""Untouched photos and webcam frames, from other places than the objects were enrolled in."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from harness import Figure, Gallery, Json, empty_gallery, read_views, serve
from protocols import Sample, folder_samples, read_image, write_coco, write_frame

MOST_FRAMES_ELSEWHERE = 2
SMALLER_MIN_SIZE = 48
# Model-labelled: these photos show a pile, in which part of the next cover can be read too.
ALSO_IN_VIEW = {f"dvd{n:03}/palm": f"dvd{n + 1:03}" for n in (1, 3, 7, 17, 23, 25, 37)}


def figures(name: str, score: Json, recall: float, precision: float) -> Iterator[Figure]:
    yield Figure(f"{name}: recall", score["recall"], recall)
    yield Figure(f"{name}: precision", score["precision"], precision)
    yield Figure(f"{name}: AP", score["ap"])
    for step, misses in score["lost_at"].items():
        yield Figure(f"{name}: misses lost at the {step}", misses)


def elsewhere(name: str, gallery: Gallery, data: Path) -> Figure:
    frames = [Sample(file, "none") for file in sorted((data / "elsewhere").iterdir())]
    truth = write_coco(gallery.scratch / "elsewhere.json", frames)
    noisy = gallery.evaluate(f"{name}-elsewhere", truth)["kinds"]["empty"]["with_detection"]
    title = f"{name}: of {len(frames)} frames elsewhere, with a detection"
    return Figure(title, noisy, at_most=MOST_FRAMES_ELSEWHERE)


def in_gray(truth: Path, scratch: Path) -> Path:
    coco = json.loads(truth.read_text())
    for image in coco["images"]:
        gray = cv2.cvtColor(read_image(truth.parent / image["file_name"]), cv2.COLOR_BGR2GRAY)
        image["file_name"] = write_frame(scratch / f"gray-{image['id']}.jpg", gray).name
    (scratch / "gray.json").write_text(json.dumps(coco))
    return scratch / "gray.json"


def true_masks(data: Path) -> Iterator[tuple[str, str, MatLike]]:
    """The file, the label and the mask of each enrolled photo of `belongings`."""
    coco = json.loads((data / "belongings/enroll.json").read_text())
    images = {image["id"]: image for image in coco["images"]}
    labels = {category["id"]: category["name"] for category in coco["categories"]}
    for entry in coco["annotations"]:
        image = images[entry["image_id"]]
        true = np.zeros((image["height"], image["width"]), np.uint8)
        cv2.fillPoly(true, [np.array(p).reshape(-1, 2) for p in entry["segmentation"]], [1])
        yield image["file_name"], labels[entry["category_id"]], true


def overlap(first: MatLike, second: MatLike) -> float:
    return float(np.logical_and(first, second).sum() / np.logical_or(first, second).sum())


def mask_overlap(gallery: Gallery, data: Path) -> float:
    views = {f"enroll/{v.label}/{v.source}": v for v in read_views(gallery.scratch / "gallery.db")}
    overlaps = []
    for file, _, true in true_masks(data):
        found, view = np.zeros_like(true), views[file]
        x, y, width, height = view.box
        found[y : y + height, x : x + width] = cv2.resize(view.mask, (width, height)) > 127
        overlaps.append(overlap(true, found))
    return float(np.median(overlaps))


def outline_overlap(gallery: Gallery, data: Path) -> float:
    """A photo in which the object is not found counts as 0."""
    masks = list(true_masks(data))
    with serve(gallery) as server:
        results = server.ask("recognize", *(data / "belongings" / file for file, _, _ in masks))
    overlaps = []
    for (_, label, true), result in zip(masks, results, strict=True):
        found = np.zeros_like(true)
        for outline in [d["outline"] for d in result["detections"] if d["label"] == label][:1]:
            cv2.fillPoly(found, [np.floor(outline).astype(np.int32)], [1])
        overlaps.append(overlap(true, found))
    return float(np.median(overlaps))


def measure_snapshots(data: Path) -> Iterator[Figure]:
    """`belongings` from its photos alone."""
    with empty_gallery() as gallery:
        gallery.train("import", data / "belongings/enroll")
        score = gallery.evaluate("snapshots", data / "belongings/truth.json")
        yield from figures("snapshots", score, 0.60, 0.90)
        yield Figure("snapshots: median mask IoU", mask_overlap(gallery, data))


def measure_belongings(data: Path) -> Iterator[Figure]:
    truth = data / "belongings/truth.json"
    with empty_gallery() as gallery:
        gallery.train("import", "--boxes-only", data / "belongings/enroll.json")
        yield Figure("belongings: median mask IoU", mask_overlap(gallery, data), 0.80)
        yield Figure("belongings: median outline IoU", outline_overlap(gallery, data), 0.75)
        yield from figures("belongings", gallery.evaluate("belongings", truth), 0.80, 0.95)
        gray = gallery.evaluate("belongings-gray", in_gray(truth, gallery.scratch))
        yield Figure("belongings: recall in gray", gray["recall"], 0.50)
        yield Figure("belongings: precision in gray", gray["precision"])
        yield elsewhere("belongings", gallery, data)


def measure_drinks(data: Path) -> Iterator[Figure]:
    truth = data / "drinks/truth.json"
    with empty_gallery() as gallery:
        gallery.train("import", data / "drinks/enroll.json")
        usual = gallery.evaluate("drinks", truth)
        yield from figures("drinks", usual, 0.78, 0.95)
        small = gallery.evaluate("drinks-small", truth, f"--min-size={SMALLER_MIN_SIZE}")
        title = f"drinks: recall with --min-size {SMALLER_MIN_SIZE}"
        yield Figure(title, small["recall"], usual["recall"])
        yield elsewhere("drinks", gallery, data)


def measure_table_top(data: Path) -> Iterator[Figure]:
    with empty_gallery() as gallery:
        gallery.train("import", data / "table-top/enroll")
        score = gallery.evaluate("table-top", data / "table-top/truth.json")
        yield from figures("table-top", score, 0.60, 0.90)
        yield elsewhere("table-top", gallery, data)


def measure_covers(data: Path) -> Iterator[Figure]:
    """The photos have no true boxes, so only the labels are scored."""
    photos = folder_samples(data / "covers/test")
    with serve() as server:
        server.train("import", data / "covers/enroll")
        results = server.ask("recognize", *(photo.file for photo in photos))
        yield elsewhere("covers", Gallery(server.scratch), data)
    found = other = wrong = 0
    for photo, result in zip(photos, results, strict=True):
        labels = {detection["label"] for detection in result["detections"]}
        found += photo.label in labels
        other += bool(labels - {photo.label})
        wrong += bool(labels - {photo.label, ALSO_IN_VIEW.get(f"{photo.label}/{photo.file.stem}")})
    yield Figure(f"covers: of {len(photos)} photos, found in", found, 85)
    yield Figure("covers: photos with another label too", other)
    yield Figure("covers: photos with a label that is not in view", wrong, at_most=2)
