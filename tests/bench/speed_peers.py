"""The peers' half of `./run bench`: times them on the frames that Ventral was just timed on."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from resnet_graph import resnet_session

FRAMES = 40
KD_TREES = {"algorithm": 1, "trees": 4}
LEAVES_CHECKED = 64
RATIO = 0.8
VIEWS_VERIFIED = 3
LEAST_MATCHES = 4

Method = Callable[[bytes], object]


def decode(data: bytes, flags: int) -> MatLike:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    assert picture is not None
    return picture


def sift_method(views: Path) -> Method:
    """OpenCV's SIFT at its defaults, a FLANN index, and RANSAC on the best few views."""
    places, descriptors, owners = [], [], []
    for number, path in enumerate(sorted(views.glob("*.jpg"))):
        gray, mask = (
            decode(file.read_bytes(), cv2.IMREAD_GRAYSCALE)
            for file in (path, path.with_suffix(".png"))
        )
        points, found = cv2.SIFT.create().detectAndCompute(gray, mask)
        if points:
            places += [point.pt for point in points]
            descriptors.append(found)
            owners += [number] * len(points)
    stored_places, owner = np.array(places, np.float32), np.array(owners)
    stored = np.vstack(descriptors)
    index = cv2.flann.Index(stored, dict(KD_TREES))

    def search(jpeg: bytes) -> object:
        gray = decode(jpeg, cv2.IMREAD_GRAYSCALE)
        points, found = cv2.SIFT.create().detectAndCompute(gray, None)
        if not points:
            return []
        answer = index.knnSearch(found, 2, params={"checks": LEAVES_CHECKED})
        nearest, squares = np.asarray(answer[0], np.intp), np.asarray(answer[1], np.float32)
        good = np.flatnonzero(squares[:, 0] < RATIO**2 * squares[:, 1])
        poses = []
        for view, count in Counter(owner[nearest[good, 0]]).most_common(VIEWS_VERIFIED):
            if count >= LEAST_MATCHES:
                own = good[owner[nearest[good, 0]] == view]
                seen = np.array([points[i].pt for i in own], np.float32)
                poses.append(cv2.estimateAffinePartial2D(stored_places[nearest[own, 0]], seen))
        return poses

    return search


def resnet_method() -> Method:
    session = resnet_session(height=480, width=640)

    def run(jpeg: bytes) -> object:
        pixels = cv2.dnn.blobFromImage(decode(jpeg, cv2.IMREAD_COLOR), 1 / 255)
        return session.run(None, {"pixels": pixels})

    return run


def frames_per_second(method: Method, frames: list[bytes], threads: int) -> float:
    """One frame a thread, as Ventral has under load."""
    method(frames[0])
    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(method, frames))
        return len(frames) / (time.perf_counter() - start)


def main() -> None:
    folder = Path(sys.argv[1])
    cv2.setNumThreads(0)
    ventral = json.loads((folder / "ventral.json").read_text())
    frames = [path.read_bytes() for path in sorted((folder / "frames").iterdir())[:FRAMES]]
    print("\n| peer | threads | frames/s | Ventral is faster by |\n| --- | --- | --- | --- |")
    for name, method in (("SIFT", sift_method(folder / "views")), ("ResNet-18", resnet_method())):
        for threads in (1, 2):
            rate = frames_per_second(method, frames, threads)
            print(f"| {name} | {threads} | {rate:.2f} | {ventral[str(threads)] / rate:.1f} x |")


if __name__ == "__main__":
    main()
