"""The demo's two videos, as `./run demo` cut them: is each object found, and nothing else?"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from demo_reference import outline, paint_out, read_frames
from harness import BUILD, Figure, Json, Server, read_views, serve
from protocols import overlap

CLIPS = BUILD / "demo"
LEAST_HIT_RATE = 0.9
SKIN_REDNESS = 20  # Levels.
MOST_SKIN = 0.08
LEAST_OVERLAP = 0.5  # Intersection over union, for a box to be on the object.


def is_on(detection: Json, reference: Sequence[int]) -> bool:
    box = [detection["box"][side] for side in ("x", "y", "width", "height")]
    return overlap(box, reference) >= LEAST_OVERLAP


def whole_video(label: str) -> list[Path]:
    return [CLIPS / f"{label}.enroll.mp4", CLIPS / f"{label}.unseen.mp4"]


def expect_silence(name: str, results: list[Json]) -> Figure:
    noisy = sum(bool(result["detections"]) for result in results)
    return Figure(f"demo: detections in {len(results)} frames, {name}", noisy, at_most=0)


def measure_unseen(server: Server, label: str) -> Iterator[Figure]:
    video = CLIPS / f"{label}.unseen.mp4"
    results = server.ask("recognize", video)
    hits = wrong = 0
    for frame, result in zip(read_frames(video), results, strict=True):
        reference = cv2.boundingRect(outline(label, frame))
        found = result["detections"]
        hits += any(d["label"] == label and is_on(d, reference) for d in found)
        wrong += any(d["label"] != label for d in found)
    yield Figure(f"demo: share of unseen {label} frames hit", hits / len(results), LEAST_HIT_RATE)
    yield Figure(f"demo: {label} frames that name the other", wrong, at_most=0)


def measure_painted_out(server: Server, label: str) -> Figure:
    folder = server.scratch / label
    folder.mkdir()
    frames = (frame for video in whole_video(label) for frame in read_frames(video))
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"{number}.jpg"), paint_out(frame, outline(label, frame)))
    return expect_silence(f"{label} painted out", server.ask("recognize", folder))


def measure_hand(server: Server) -> Figure:
    """The cup is black, so whatever is red in its masks is the hand."""
    shares = []
    for view in read_views(server.scratch / "gallery.db"):
        blue, _, red = view.bgr[view.mask > 127].astype(int).T
        shares.append(float((red - blue > SKIN_REDNESS).mean()))
    return Figure("demo: most skin in a mask of the cup", max(shares), at_most=MOST_SKIN)


def measure(_data: Path) -> Iterator[Figure]:
    if not (CLIPS / "cup.unseen.mp4").exists():
        raise SystemExit("run ./run demo first: it cuts the videos")
    with serve() as server:
        server.train("enroll", "cup", CLIPS / "cup.enroll.mp4")
        yield measure_hand(server)
        yield expect_silence("box not enrolled", server.ask("recognize", *whole_video("box")))
        server.train("enroll", "box", CLIPS / "box.enroll.mp4")
        for label in ("box", "cup"):
            yield from measure_unseen(server, label)
            yield measure_painted_out(server, label)
