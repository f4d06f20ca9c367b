"""Scores a peer's detections, with pycocotools where there are true boxes."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from harness import Json
from protocols import Box, Sample, read_image

WANTED_PRECISION = 0.95
MOST_WRONG_LABELS = 2
SAME_PLACE = 0.3  # The IoU above which only the stronger of two detections stays.


@dataclass(frozen=True)
class Found:
    label: str
    box: Box
    score: float


Detect = Callable[[MatLike], list[Found]]


def strongest(found: list[Found]) -> list[Found]:
    """Best first, with one for each place."""
    lift = 1 - min((one.score for one in found), default=0)  # OpenCV takes no negative scores.
    scores = [one.score + lift for one in found]
    return [found[i] for i in cv2.dnn.NMSBoxes([one.box for one in found], scores, 0, SAME_PLACE)]


def score(truth: COCO, detections: list[Json]) -> dict[str, float]:
    """AP at IoU 0.5, and the best recall at the wanted precision: a threshold no user knows."""
    evaluation = COCOeval(truth, truth.loadRes(detections), "bbox")
    evaluation.params.iouThrs = np.array([0.5])
    evaluation.params.areaRng = evaluation.params.areaRng[:1]
    evaluation.evaluate()
    evaluation.accumulate()
    curves = evaluation.eval["precision"][..., -1]
    figures = {"AP": float(curves[curves >= 0].mean())}

    outcomes = [
        (value, match > 0)
        for image in filter(None, evaluation.evalImgs)
        for value, match, ignored in zip(
            image["dtScores"], image["dtMatches"][0], image["dtIgnore"][0], strict=True
        )
        if not ignored
    ]
    objects = sum(not entry["iscrowd"] for entry in truth.anns.values())
    for least in sorted({value for value, _ in outcomes}):
        hits = [hit for value, hit in outcomes if value >= least]
        if sum(hits) >= WANTED_PRECISION * len(hits):
            figures |= {"threshold": least, "recall": sum(hits) / objects}
            figures["precision"] = sum(hits) / len(hits)
            for number in {d["image_id"] for d in detections if d["score"] >= least}:
                name = f"{truth.imgs[number].get('kind', 'all')} frames with a detection"
                figures[name] = figures.get(name, 0) + 1
            break
    return figures


def measure_boxes(detect: Detect, truth_file: Path) -> dict[str, float]:
    with redirect_stdout(io.StringIO()):  # pycocotools narrates its work.
        truth = COCO(truth_file)
        categories = {category["name"]: number for number, category in truth.cats.items()}
        detections = [
            {
                "image_id": number,
                "category_id": categories[found.label],
                "bbox": list(found.box),
                "score": found.score,
            }
            for number, image in truth.imgs.items()
            for found in detect(read_image(truth_file.parent / image["file_name"]))
        ]
        return score(truth, detections)


def measure_labels(detect: Detect, photos: list[Sample]) -> dict[str, float]:
    """At the lowest threshold that keeps the photos with a wrong label to the allowed number."""
    right, wrong = [], []
    for photo in photos:
        found = detect(photo.read())
        right.append(max((f.score for f in found if f.label == photo.label), default=-np.inf))
        wrong.append(max((f.score for f in found if f.label != photo.label), default=-np.inf))
    threshold = sorted(wrong)[-1 - MOST_WRONG_LABELS]
    return {
        "found": sum(value > threshold for value in right),
        "with a wrong label": sum(value > threshold for value in wrong),
    }
