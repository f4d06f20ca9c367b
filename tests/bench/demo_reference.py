"""Where the demo's objects are, by color alone, so as to owe nothing to the recognizer.

These outlines are model-labelled: no person marked them.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

# In OpenCV's 8-bit Lab, where 128 is neutral. The box is bright yellow in a drab room. The cup is
# dark gray before a white wall, and unlike the hand's shadows it has no red in it.
LAB_RANGES = {"box": ((100, 0, 163), (255, 255, 255)), "cup": ((0, 0, 0), (85, 131, 135))}
SPECK_PIXELS = 3  # Thinner than any part of either object.
LEAST_PATCH_SHARE = 0.15  # Of the largest patch: a thumb can cut the cup in two.
GAP_PIXELS = 21  # Bridges the print on the box and the highlights on the cup.
PAINT_MARGIN_PIXELS = 25  # Covers blurred edges and the box's shaded side.
PAINT_REDUCTION = 4  # Inpainting is slow, and its result is smooth anyway.


def read_frames(video: Path) -> Iterator[MatLike]:
    capture = cv2.VideoCapture(str(video))
    while True:
        more, frame = capture.read()
        if not more:
            return
        yield frame


def outline(label: str, frame: MatLike) -> MatLike:
    """The convex hull of the large patches of the object's color."""
    low, high = LAB_RANGES[label]
    mask = cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_BGR2Lab), np.array(low), np.array(high))
    for operation, side in ((cv2.MORPH_OPEN, SPECK_PIXELS), (cv2.MORPH_CLOSE, GAP_PIXELS)):
        mask = cv2.morphologyEx(mask, operation, np.ones((side, side), np.uint8))
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    least_area = LEAST_PATCH_SHARE * max(map(cv2.contourArea, contours))
    return cv2.convexHull(np.vstack([c for c in contours if cv2.contourArea(c) >= least_area]))


def paint_out(frame: MatLike, hull: MatLike) -> MatLike:
    """The frame with the object replaced by a blend of what surrounds it. The hand stays."""
    mask = np.zeros(frame.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, hull, (255,))
    cv2.polylines(mask, [hull], True, (255,), PAINT_MARGIN_PIXELS)
    small_frame, small_mask = (
        cv2.resize(image, None, fx=1 / PAINT_REDUCTION, fy=1 / PAINT_REDUCTION)
        for image in (frame, mask)
    )
    fill = cv2.inpaint(small_frame, small_mask, 3, cv2.INPAINT_TELEA)
    return cv2.copyTo(cv2.resize(fill, (frame.shape[1], frame.shape[0])), mask, frame.copy())
