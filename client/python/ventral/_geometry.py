"""Where things are, in the picture and before the camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    """In pixels of the upright picture, from its top left corner."""

    x: int
    y: int
    width: int
    height: int

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class OrientedBox(NamedTuple):
    """The smallest rectangle around an outline. `width` is its longer side."""

    center_x: float
    center_y: float
    width: float
    height: float
    degrees: float
    """Clockwise from the picture's rows to that side, from -90 to 90."""


class Vector3(NamedTuple):
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class Placement:
    """In meters, in the camera's frame: x to the right, y down and z ahead."""

    position: Vector3
    """The center of the visible surface."""
    extent: Vector3
    """Of that surface, along each of the axes."""
    axes: tuple[Vector3, ...]
    """Three, right-handed: the longest first, and the last toward the camera."""
    estimated: bool
    """From the object's stated size, and not from depth."""


@dataclass(frozen=True)
class Intrinsics:
    """A camera's calibration, in pixels, as OpenCV gives it."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int = 0
    """With `height`, the size that it was calibrated at, if the pictures may have another."""
    height: int = 0
    distortion: Sequence[float] = ()
    fisheye: bool = False

    @classmethod
    def from_camera_info(cls, info: Any, *, rectified: bool = False) -> "Intrinsics":
        """From the CameraInfo of ROS 1 or 2, for its camera's raw or `rectified` pictures."""
        k, d, p = (getattr(info, name) for name in ("kdp" if hasattr(info, "k") else "KDP"))
        if rectified:
            return cls(p[0], p[5], p[2], p[6], info.width, info.height)
        fisheye = info.distortion_model == "equidistant"
        return cls(k[0], k[4], k[2], k[5], info.width, info.height, tuple(d), fisheye)
