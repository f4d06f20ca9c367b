"""COIL-100: enroll evenly spaced views of each object from 0 degrees, and classify all others."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, serve

LEAST_ACCURACY_BY_VIEWS = {4: 0.90, 8: 0.98, 18: 0.995}


def label_and_degrees(image: Path) -> tuple[str, int]:
    label, degrees = image.stem.split("__")
    return label, int(degrees)


def accuracy(images: list[Path], views: int) -> float:
    with serve() as server:
        for image in images:
            label, degrees = label_and_degrees(image)
            enrolled = degrees % (360 // views) == 0
            folder = server.scratch / (f"enroll/{label}" if enrolled else "test")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / image.name).symlink_to(image)
        server.train("import", server.scratch / "enroll")
        results = server.ask("classify", server.scratch / "test")
    right = sum(
        result["ranking"][0]["label"] == label_and_degrees(Path(result["source"]))[0]
        for result in results
    )
    return right / len(results)


def measure(data: Path) -> Iterator[Figure]:
    images = sorted((data / "coil-100").glob("obj*__*.*"))
    if not images:
        raise SystemExit(f"{data / 'coil-100'} holds no image named objN__DEGREES")
    for views, least in LEAST_ACCURACY_BY_VIEWS.items():
        yield Figure(f"coil-100: accuracy with {views} views", accuracy(images, views), least)
