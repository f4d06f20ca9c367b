"""Scores SIFT's detections with pycocotools."""

import io
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from harness import Json
from peers.sift import Matcher, describe
from protocols import Sample, read_image

WANTED_PRECISION = 0.95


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
        (inliers, match > 0)
        for image in filter(None, evaluation.evalImgs)
        for inliers, match, ignored in zip(
            image["dtScores"], image["dtMatches"][0], image["dtIgnore"][0], strict=True
        )
        if not ignored
    ]
    objects = sum(not entry["iscrowd"] for entry in truth.anns.values())
    for least in sorted({inliers for inliers, _ in outcomes}):
        hits = [hit for inliers, hit in outcomes if inliers >= least]
        if sum(hits) >= WANTED_PRECISION * len(hits):
            figures |= {"inliers": least, "recall": sum(hits) / objects}
            figures["precision"] = sum(hits) / len(hits)
            for number in {d["image_id"] for d in detections if d["score"] >= least}:
                name = f"{truth.imgs[number].get('kind', 'all')} frames with a detection"
                figures[name] = figures.get(name, 0) + 1
            break
    return figures


def measure(enrolled: list[Sample], truth_file: Path) -> dict[str, dict[str, float]]:
    """Figures for views that keep their whole box, and for views cut out of it with GrabCut."""
    with redirect_stdout(io.StringIO()):  # pycocotools narrates its work.
        truth = COCO(truth_file)
        categories = {category["name"]: number for number, category in truth.cats.items()}
        frames = {
            number: describe(read_image(truth_file.parent / image["file_name"]))
            for number, image in truth.imgs.items()
        }
        figures = {}
        for name, cut_out in (("whole boxes", False), ("GrabCut", True)):
            matcher = Matcher(enrolled, cut_out)
            detections = [
                {
                    "image_id": number,
                    "category_id": categories[found.label],
                    "bbox": list(found.box),
                    "score": found.inliers,
                }
                for number, frame in frames.items()
                for found in matcher.detect(frame)
            ]
            figures[name] = score(truth, detections)
        return figures
