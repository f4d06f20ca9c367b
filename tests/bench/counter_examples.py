"""One carton of `grocery` at a time, and one counter-example of the one most often taken for it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2

from harness import Figure, Server, serve
from protocols import Sample, folder_samples, read_image, write_frame

LABEL_STEP = 3  # Every third carton is enough.
MIN_SIZE = "--min-size=180"  # A carton fills most of its photo.
LEAST_REMOVED = 0.6
MOST_RECALL_LOST = 0.02


def found_in(server: Server, photos: list[Sample]) -> dict[Sample, str]:
    """The box of the best detection in each photo that has one."""
    results = server.ask("recognize", MIN_SIZE, *(photo.file for photo in photos))
    return {
        photo: ",".join(map(str, result["detections"][0]["box"].values()))
        for photo, result in zip(photos, results, strict=True)
        if result["detections"]
    }


def correct(server: Server, label: str, photos: list[Sample]) -> Counter[str]:
    before = found_in(server, photos)
    wrong = Counter(photo.label for photo in before if photo.label != label)
    if not wrong:
        return Counter()
    other = wrong.most_common(1)[0][0]
    shown, *alarms = (photo for photo in before if photo.label == other)
    server.call("counter-examples", "add", label, shown.file, "--box", before[shown])
    after = found_in(server, [photo for photo in photos if photo.label in (label, other)])
    for entry in server.ask("counter-examples list", label):
        server.call("counter-examples", "remove", label, str(entry["id"]))
    true = [photo for photo in photos if photo.label == label]
    return Counter(
        alarms=len(alarms),
        removed=sum(photo not in after for photo in alarms),
        true=len(true),
        lost=sum(photo in before and photo not in after for photo in true),
    )


def measure(data: Path) -> Iterator[Figure]:
    photos = folder_samples(data / "grocery/test")
    totals: dict[str, Counter[str]] = {"color": Counter(), "gray": Counter()}
    with serve() as server:
        grays = [
            Sample(
                write_frame(
                    server.scratch / f"{number}.jpg",
                    cv2.cvtColor(read_image(photo.file), cv2.COLOR_BGR2GRAY),
                ),
                photo.label,
            )
            for number, photo in enumerate(photos)
        ]
        for folder in sorted((data / "grocery/enroll").iterdir())[::LABEL_STEP]:
            server.train("enroll", folder.name, folder)
            totals["color"] += correct(server, folder.name, photos)
            totals["gray"] += correct(server, folder.name, grays)
            server.call("objects", "remove", "--yes", folder.name)
    for light, total in totals.items():
        name = f"counter-examples in {light}"
        least = LEAST_REMOVED if light == "color" else None
        removed = total["removed"] / total["alarms"]
        yield Figure(f"{name}: of {total['alarms']} false alarms, removed", removed, least)
        lost = total["lost"] / total["true"]
        yield Figure(f"{name}: recall lost", lost, at_most=MOST_RECALL_LOST)
