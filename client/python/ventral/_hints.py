"""What a caller can tell an enrollment, before it and at its preview."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ._calls import Region, to_box
from ._frames import Picture


@dataclass(frozen=True, kw_only=True)
class Hint:
    """Where the object is in one frame: a box around it, a point on it, or both."""

    frame: int = 0
    box: Region | None = None
    point: tuple[int, int] | None = None
    mask_png: bytes | None = None
    """With a box: the object exactly, white on black, stretched over the box."""

    def fields(self) -> dict[str, Any]:
        point = None if self.point is None else dict(zip("xy", map(int, self.point), strict=True))
        return {
            "frame": int(self.frame),
            "box": to_box(self.box),
            "point": point,
            "mask_png": self.mask_png,
        }


@dataclass(frozen=True)
class Marked:
    """One input of an enrollment, with hints of its own."""

    input: "Picture"
    _: KW_ONLY
    hints: Sequence[Hint]


class LeaveOut:
    """An answer of `confirm`: store the views, but for these numbers on the contact sheet."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self.numbers = [int(number) for number in numbers]
