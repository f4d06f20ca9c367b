"""RootSIFT keypoints, matched with FLANN and verified against single views with RANSAC."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from protocols import Box, Sample

CONTRAST = 0.02  # Half of OpenCV's default, so that plain objects get keypoints too.
CONTEXT_PIXELS = 24  # Kept around a box, for the descriptors of keypoints near its edge.
GRAB_CUT_SIDE = 96  # Pixels: enough to tell which keypoints are on the object.
NEIGHBORS = 8  # The next views of an object hold the same keypoint, and each should get the match.
KD_TREES = {"algorithm": 1, "trees": 4}
LEAVES_CHECKED = 64
RATIO = 0.8  # Lowe's test, against the nearest keypoint of another object.
LEAST_INLIERS = 3  # Any two matches fit a similarity.
VIEWS_VERIFIED = 30  # Those with the most matches.
TOLERANCE_PIXELS = 5.0
SCALES = (0.2, 5.0)  # Beyond these, a fit has collapsed onto a point.
SAME_PLACE = 0.3  # The IoU above which only the stronger of two detections stays.


@dataclass(frozen=True)
class Keypoints:
    places: NDArray[np.float32]
    descriptors: NDArray[np.float32]
    corners: NDArray[np.float32]  # Of the object's box, or of the whole picture.


@dataclass(frozen=True)
class Found:
    label: str
    box: Box
    inliers: int


def describe(picture: MatLike, box: Box | None = None, mask: MatLike | None = None) -> Keypoints:
    x, y, width, height = box or (0, 0, picture.shape[1], picture.shape[0])
    sift = cv2.SIFT.create(contrastThreshold=CONTRAST)
    points, found = sift.detectAndCompute(picture, mask)
    descriptors = np.asarray(found if points else np.zeros((0, 128)), np.float32)
    return Keypoints(
        np.array([point.pt for point in points], np.float32).reshape(-1, 2),
        np.sqrt(descriptors / descriptors.sum(axis=1, keepdims=True)),
        np.array([(x + a, y + b) for a in (0, width) for b in (0, height)], np.float32),
    )


def grab_cut(picture: MatLike, box: Box) -> MatLike:
    scale = GRAB_CUT_SIDE / max(picture.shape)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    classes = np.zeros(small.shape[:2], np.uint8)
    inside = [max(1, round(length * scale)) for length in box]
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(small, classes, inside, *models, 2, cv2.GC_INIT_WITH_RECT)
    mask = cv2.dilate(classes & cv2.GC_FGD, np.ones((3, 3), np.uint8))
    return cv2.resize(mask, (picture.shape[1], picture.shape[0]))


@cache
def describe_sample(sample: Sample, cut_out: bool = False) -> Keypoints:
    if sample.box is None:
        return describe(sample.read())
    x, y, width, height = sample.box
    left, top = max(0, x - CONTEXT_PIXELS), max(0, y - CONTEXT_PIXELS)
    picture = sample.read()[top : y + height + CONTEXT_PIXELS, left : x + width + CONTEXT_PIXELS]
    box = (x - left, y - top, width, height)
    whole = cv2.rectangle(np.zeros(picture.shape[:2], np.uint8), box, (1,), cv2.FILLED)
    return describe(picture, box, grab_cut(picture, box) if cut_out else whole)


class Matcher:
    def __init__(self, enrolled: list[Sample], cut_out: bool = False) -> None:
        cv2.setRNGSeed(1)
        self._labels = [sample.label for sample in enrolled]
        self._views = [describe_sample(sample, cut_out) for sample in enrolled]
        self._view_of = np.repeat(range(len(enrolled)), [len(v.places) for v in self._views])
        self._object_of = np.unique(self._labels, return_inverse=True)[1][self._view_of]
        self._places = np.vstack([view.places for view in self._views])
        self._descriptors = np.vstack([view.descriptors for view in self._views])
        self._index = cv2.flann.Index(self._descriptors, dict(KD_TREES))

    def search(self, frame: Keypoints) -> tuple[list[Found], Counter[str]]:
        """The verified objects, best first, and each label's votes before any verification."""
        votes: Counter[str] = Counter()
        if len(frame.places) == 0:
            return [], votes
        answer = self._index.knnSearch(
            frame.descriptors, NEIGHBORS, params={"checks": LEAVES_CHECKED}
        )
        nearest, squares = np.asarray(answer[0], np.intp), np.asarray(answer[1], np.float32)
        rivals = self._object_of[nearest] != self._object_of[nearest[:, :1]]
        rival = np.where(rivals, squares, squares[:, -1:]).min(axis=1)
        for view, lead in zip(self._view_of[nearest[:, 0]], rival - squares[:, 0], strict=True):
            votes[self._labels[view]] += lead
        matches = defaultdict(list)
        for point, rank in np.argwhere(squares < RATIO**2 * rival[:, None]):
            stored = nearest[point, rank]
            matches[self._view_of[stored]].append((self._places[stored], frame.places[point]))
        best = sorted(matches, key=lambda view: -len(matches[view]))[:VIEWS_VERIFIED]
        found = [fit for view in best if (fit := self._verify(view, np.array(matches[view])))]
        return sorted(found, key=lambda fit: (-fit.inliers, -votes[fit.label])), votes

    def _verify(self, view: int, pairs: NDArray[np.float32]) -> Found | None:
        if len(pairs) < LEAST_INLIERS:
            return None
        stored, seen = pairs[:, 0].copy(), pairs[:, 1].copy()
        pose, fits = cv2.estimateAffinePartial2D(
            stored, seen, method=cv2.RANSAC, ransacReprojThreshold=TOLERANCE_PIXELS
        )
        if pose is None or not SCALES[0] < np.hypot(*pose[0, :2]) < SCALES[1]:
            return None
        # SIFT repeats a place for each of its orientations, which is no further evidence.
        inliers = min(len(np.unique(side[fits.ravel() > 0], axis=0)) for side in (stored, seen))
        x, y, width, height = cv2.boundingRect(cv2.transform(self._views[view].corners[None], pose))
        found = Found(self._labels[view], (x, y, width, height), inliers)
        return found if inliers >= LEAST_INLIERS else None

    def detect(self, frame: Keypoints) -> list[Found]:
        found = self.search(frame)[0]
        kept = cv2.dnn.NMSBoxes([f.box for f in found], [f.inliers for f in found], 0, SAME_PLACE)
        return [found[index] for index in kept]


def top_1(enrolled: list[Sample], tests: list[Sample]) -> dict[str, float]:
    """With the most inliers deciding, and votes where nothing fits; and with votes alone."""
    matcher = Matcher(enrolled)
    verified = voted = 0
    for test in tests:
        found, votes = matcher.search(describe_sample(test))
        favorite = max(votes, key=votes.__getitem__, default=None)
        verified += (found[0].label if found else favorite) == test.label
        voted += favorite == test.label
    return {"top-1 by RANSAC": verified / len(tests), "top-1 by votes": voted / len(tests)}
