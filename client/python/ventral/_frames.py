"""Pictures in the forms that robots have them, as the API's Frame."""

import os
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

from ._api import message
from ._errors import InvalidInput
from ._geometry import Intrinsics

Color: TypeAlias = Literal["bgr", "rgb"]

# cv_bridge's names, which give the bits and channels but not the order of the colors.
_UNORDERED = re.compile(r"(8|16)UC([134])")
# "ORIGINAL; CODEC compressed STORED". Where colors are stored, the mosaic is gone.
_COMPRESSED_MOSAIC = re.compile(r"(bayer_[rgb]{4}(?:8|16))\b(?!.*\b(?:bgr|rgb))")


class Array(Protocol):
    """Such as NumPy's: height x width, with 3 or 4 channels or none."""

    @property
    def shape(self) -> Any: ...


class RosImage(Protocol):
    """Shaped like sensor_msgs's Image or CompressedImage, of ROS 1 or 2."""

    @property
    def data(self) -> Any: ...


Picture: TypeAlias = "bytes | bytearray | memoryview | str | os.PathLike[str] | Array | RosImage"


@dataclass(frozen=True)
class Frame:
    """A picture with what should come back on its result. A ROS header gives both by itself."""

    picture: Picture
    color: Color | None = None
    id: str | None = None
    timestamp_ns: int | None = None
    depth: "Picture | None" = None
    """Aligned with the picture: uint16 in millimeters or floats in meters, or a 16-bit PNG."""
    intrinsics: Intrinsics | None = None


def _encoding(bits: int, channels: int, color: Color | None) -> str:
    if channels == 1:
        return f"mono{bits}"
    if color not in ("bgr", "rgb"):
        raise InvalidInput('give the order of its colors: color="bgr" for OpenCV, or color="rgb"')
    return f"{color}{'a' if channels == 4 else ''}{bits}"


def _from_array(array: Any, color: Color | None) -> Any:
    channels = array.shape[2] if array.ndim == 3 else 1
    bits = 8 * array.dtype.itemsize
    if (
        array.ndim not in (2, 3)
        or channels not in (1, 3, 4)
        or array.dtype.kind != "u"
        or bits > 16
    ):
        raise InvalidInput(
            f"an array of {array.dtype} in the shape {array.shape} is not a picture: give uint8 or "
            "uint16 in height x width, or in height x width x 3 or 4"
        )
    encoding = _encoding(bits, channels, color)
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return message(
        "RawImage", height=array.shape[0], width=array.shape[1], encoding=encoding, data=data
    )


def _swap_byte_pairs(data: bytearray, step: int) -> None:
    """Row by row, as a step can be odd."""
    for start in range(0, len(data), step):
        end = start + min(step, len(data) - start) // 2 * 2
        first, second = slice(start, end, 2), slice(start + 1, end, 2)
        data[first], data[second] = data[second], data[first]


def _from_ros(image: Any, color: Color | None) -> Any:
    data, encoding = bytearray(image.data), image.encoding
    if unordered := _UNORDERED.fullmatch(encoding):
        encoding = _encoding(int(unordered[1]), int(unordered[2]), color)
    if encoding.endswith("16") and getattr(image, "is_bigendian", False) and data:
        # Here, since an older server would overlook RawImage's is_bigendian.
        _swap_byte_pairs(data, image.step or len(data))
    return message(
        "RawImage",
        height=image.height,
        width=image.width,
        encoding=encoding,
        step=image.step,
        data=bytes(data),
    )


def _depth_fields(depth: Any) -> dict[str, Any]:
    if isinstance(depth, str | os.PathLike):
        return {"depth_png": Path(depth).read_bytes()}
    if isinstance(depth, bytes | bytearray | memoryview):
        return {"depth_png": bytes(depth)}
    if hasattr(depth, "encoding"):
        raw = {name: getattr(depth, name) for name in ("width", "height", "encoding", "step")}
        raw["is_bigendian"] = bool(getattr(depth, "is_bigendian", False))
        return {"raw_depth": raw | {"data": bytes(depth.data)}}
    if hasattr(depth, "dtype") and depth.ndim >= 2 and depth.shape[2:] in ((), (1,)):
        in_meters = depth.dtype.kind == "f"
        if in_meters or depth.dtype.str[1:] == "u2":
            data = depth.astype("<f4" if in_meters else "<u2", copy=False).tobytes()
            raw = {"height": depth.shape[0], "width": depth.shape[1], "data": data}
            return {"raw_depth": raw | {"encoding": "32FC1" if in_meters else "16UC1"}}
    raise InvalidInput(
        "give depth as height x width of uint16 in millimeters or of floats in meters, as a ROS "
        "Image, or as a 16-bit PNG"
    )


def _with_header(frame: Frame, header: Any) -> Frame:
    stamp = header.stamp
    parts = (stamp.sec, stamp.nanosec) if hasattr(stamp, "sec") else (stamp.secs, stamp.nsecs)
    stamp_ns = parts[0] * 10**9 + parts[1] or None  # ROS leaves it at zero when it is unknown.
    return replace(
        frame,
        id=header.frame_id if frame.id is None else frame.id,
        timestamp_ns=stamp_ns if frame.timestamp_ns is None else frame.timestamp_ns,
    )


def to_frame(given: "Picture | Frame", color: Color | None) -> Any:
    frame = given if isinstance(given, Frame) else Frame(given)
    picture: Any = frame.picture
    content: dict[str, Any]
    if isinstance(picture, str | os.PathLike):
        content = {"image": Path(picture).read_bytes()}
    elif isinstance(picture, bytes | bytearray | memoryview):
        content = {"image": bytes(picture)}
    elif hasattr(picture, "dtype"):
        content = {"raw": _from_array(picture, frame.color or color)}
    elif hasattr(picture, "encoding") and hasattr(picture, "step"):
        content = {"raw": _from_ros(picture, frame.color or color)}
    elif hasattr(picture, "format") and hasattr(picture, "data"):
        mosaic = _COMPRESSED_MOSAIC.match(picture.format)
        content = {"image": bytes(picture.data), "bayer_encoding": mosaic[1] if mosaic else None}
    else:
        raise InvalidInput(
            f"a {type(picture).__name__} is not a picture: give a NumPy array, a path, "
            "an image file's bytes, or a ROS Image or CompressedImage"
        )
    if hasattr(picture, "header"):
        frame = _with_header(frame, picture.header)
    if frame.depth is not None:
        content |= _depth_fields(frame.depth)
    if frame.intrinsics is not None:
        content["intrinsics"] = asdict(frame.intrinsics)
    made = message("Frame", id=frame.id, **content)
    if frame.timestamp_ns is not None:
        made.timestamp.FromNanoseconds(frame.timestamp_ns)
    return made
