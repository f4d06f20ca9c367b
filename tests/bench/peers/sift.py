"""RootSIFT keypoints, matched with FLANN and verified against single views with RANSAC."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from peers.scenes import Found, strongest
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
WHITE = 245  # A picture with no box is cut from a backdrop that is at least this bright.
LEAST_FLAT_INLIERS = 8  # Any four matches fit a homography, and a few more by chance.


@dataclass(frozen=True)
class Keypoints:
    places: NDArray[np.float32]
    descriptors: NDArray[np.float32]
    corners: NDArray[np.float32]  # Of the object's box, or of the whole picture.


def describe(picture: MatLike, box: Box | None = None, mask: MatLike | None = None) -> Keypoints:
    x, y, width, height = box or (0, 0, picture.shape[1], picture.shape[0])
    sift = cv2.SIFT.create(contrastThreshold=CONTRAST)
    points, found = sift.detectAndCompute(picture, mask)
    descriptors = np.asarray(found if points else np.zeros((0, 128)), np.float32)
    return Keypoints(
        np.array([point.pt for point in points], np.float32).reshape(-1, 2),
        np.sqrt(descriptors / descriptors.sum(axis=1, keepdims=True)),
        np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], np.float32),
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


def not_white(picture: MatLike) -> MatLike:
    return np.asarray(picture.min(axis=2) < WHITE, np.uint8)


def surroundings(sample: Sample) -> tuple[MatLike, Box]:
    """A part of the picture, and the object's box in it."""
    picture = sample.read()
    x, y, width, height = sample.box or cv2.boundingRect(not_white(picture))
    left, top = max(0, x - CONTEXT_PIXELS), max(0, y - CONTEXT_PIXELS)
    part = picture[top : y + height + CONTEXT_PIXELS, left : x + width + CONTEXT_PIXELS]
    return part, (x - left, y - top, width, height)


def box_mask(picture: MatLike, box: Box) -> MatLike:
    return cv2.rectangle(np.zeros(picture.shape[:2], np.uint8), box, (1,), cv2.FILLED)


def cut_out_of(sample: Sample) -> tuple[MatLike, MatLike]:
    """That part, and the object's mask: the whole box, where GrabCut loses most of it."""
    picture, box = surroundings(sample)
    if sample.box is None:
        hull = cv2.convexHull(cv2.findNonZero(not_white(picture)))
        return picture, cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), hull, (1,))
    whole = box_mask(picture, box)
    mask = cv2.bitwise_and(grab_cut(picture, box), whole)
    return picture, mask if mask.sum() * 4 > whole.sum() else whole


@cache
def describe_sample(sample: Sample, cut_out: bool = False) -> Keypoints:
    if sample.box is None and not cut_out:
        return describe(sample.read())
    picture, box = surroundings(sample)
    return describe(picture, box, cut_out_of(sample)[1] if cut_out else box_mask(picture, box))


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
        return sorted(found, key=lambda fit: (-fit.score, -votes[fit.label])), votes

    def best_of_pairs(self, frame: Keypoints) -> str | None:
        """Matches the likeliest views one by one, so that a look-alike takes no match away."""
        if len(frame.places) == 0:
            return None
        nearest, _ = self._index.knnSearch(
            frame.descriptors, NEIGHBORS, params={"checks": LEAVES_CHECKED}
        )
        found = []
        for view, _ in Counter(self._view_of[np.ravel(nearest)]).most_common(VIEWS_VERIFIED):
            stored = self._views[view]
            squares = 2 - 2 * frame.descriptors @ stored.descriptors.T
            best = squares.argmin(axis=1)
            first, second = np.partition(np.pad(squares, ((0, 0), (0, 1)), "maximum"), 1).T[:2]
            clear = first < RATIO**2 * second
            pairs = np.stack([stored.places[best[clear]], frame.places[clear]], axis=1)
            found.append(self._verify(view, pairs))
        winner = max(filter(None, found), key=lambda fit: fit.score, default=None)
        return winner.label if winner else None

    def _verify(self, view: int, pairs: NDArray[np.float32]) -> Found | None:
        """By a similarity, or by a homography where that explains more of the matches."""
        if len(pairs) < LEAST_INLIERS:
            return None
        stored, seen = pairs[:, 0].copy(), pairs[:, 1].copy()
        corners = self._views[view].corners

        def judge(warp: MatLike, fits: MatLike, least: int) -> Found | None:
            moved = cv2.perspectiveTransform(corners[None], warp)[0]
            scale = np.sqrt(max(0, cv2.contourArea(moved, True) / cv2.contourArea(corners, True)))
            # SIFT repeats a place for each of its orientations, which is no further evidence.
            inliers = min(len(np.unique(side[fits.ravel() > 0], axis=0)) for side in (stored, seen))
            if inliers < least or not (
                SCALES[0] < scale < SCALES[1] and cv2.isContourConvex(moved)
            ):
                return None
            x, y, width, height = cv2.boundingRect(moved)
            return Found(self._labels[view], (x, y, width, height), inliers)

        found = []
        warp, fits = cv2.estimateAffinePartial2D(
            stored, seen, method=cv2.RANSAC, ransacReprojThreshold=TOLERANCE_PIXELS
        )
        if warp is not None:
            found.append(judge(np.vstack([warp, [0, 0, 1]]), fits, LEAST_INLIERS))
        if len(pairs) >= LEAST_FLAT_INLIERS:
            warp, fits = cv2.findHomography(stored, seen, cv2.USAC_MAGSAC, TOLERANCE_PIXELS)
            if warp is not None:
                found.append(judge(warp, fits, LEAST_FLAT_INLIERS))
        return max(filter(None, found), key=lambda fit: fit.score, default=None)

    def detect(self, frame: MatLike) -> list[Found]:
        return strongest(self.search(describe(frame))[0])


def top_1(enrolled: list[Sample], tests: list[Sample]) -> dict[str, float]:
    """With the most inliers deciding, and votes where nothing fits; with votes alone; by pairs."""
    matcher = Matcher(enrolled)
    verified = voted = paired = 0
    for test in tests:
        found, votes = matcher.search(describe_sample(test))
        favorite = max(votes, key=votes.__getitem__, default=None)
        verified += (found[0].label if found else favorite) == test.label
        voted += favorite == test.label
        paired += (matcher.best_of_pairs(describe_sample(test)) or favorite) == test.label
    right = {"RANSAC": verified, "votes": voted, "pairs": paired}
    return {f"top-1 by {way}": count / len(tests) for way, count in right.items()}
