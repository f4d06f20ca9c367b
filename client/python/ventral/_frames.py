"""Pictures in the forms that robots have them, as the API's Frame."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

from ._api import message
from ._errors import InvalidInput

Color: TypeAlias = Literal["bgr", "rgb"]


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


def _from_array(array: Any, color: Color | None) -> Any:
    channels = {2: 1, 3: array.shape[-1]}.get(array.ndim)
    kind: Any = (channels, array.dtype.kind, array.dtype.itemsize)
    encoding = {
        (1, "u", 1): "mono8",
        (1, "u", 2): "mono16",
        (3, "u", 1): f"{color}8",
        (4, "u", 1): f"{color}a8",
    }.get(kind)
    if encoding is None:
        raise InvalidInput(
            f"an array of {array.dtype} in the shape {array.shape} is not a picture: give uint8 in "
            "height x width x 3 or 4, or uint8 or uint16 in height x width"
        )
    if channels != 1 and color not in ("bgr", "rgb"):
        raise InvalidInput('give the order of its colors: color="bgr" for OpenCV, or color="rgb"')
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return message(
        "RawImage", height=array.shape[0], width=array.shape[1], encoding=encoding, data=data
    )


def _from_ros(image: Any) -> Any:
    data = bytearray(image.data)
    if image.encoding == "mono16" and getattr(image, "is_bigendian", False):
        data[0::2], data[1::2] = data[1::2], data[0::2]
    return message(
        "RawImage",
        height=image.height,
        width=image.width,
        encoding=image.encoding,
        step=image.step,
        data=bytes(data),
    )


def _with_header(frame: Frame, header: Any) -> Frame:
    stamp = header.stamp
    parts = (stamp.sec, stamp.nanosec) if hasattr(stamp, "sec") else (stamp.secs, stamp.nsecs)
    return replace(
        frame,
        id=header.frame_id if frame.id is None else frame.id,
        timestamp_ns=parts[0] * 10**9 + parts[1]
        if frame.timestamp_ns is None
        else frame.timestamp_ns,
    )


def to_frame(given: "Picture | Frame", color: Color | None) -> Any:
    frame = given if isinstance(given, Frame) else Frame(given)
    picture: Any = frame.picture
    if isinstance(picture, str | os.PathLike):
        content = {"image": Path(picture).read_bytes()}
    elif isinstance(picture, bytes | bytearray | memoryview):
        content = {"image": bytes(picture)}
    elif hasattr(picture, "dtype"):
        content = {"raw": _from_array(picture, frame.color or color)}
    elif hasattr(picture, "encoding") and hasattr(picture, "step"):
        content = {"raw": _from_ros(picture)}
    elif hasattr(picture, "format") and hasattr(picture, "data"):
        content = {"image": bytes(picture.data)}
    else:
        raise InvalidInput(
            f"a {type(picture).__name__} is not a picture: give a NumPy array, a path, "
            "an image file's bytes, or a ROS Image or CompressedImage"
        )
    if hasattr(picture, "header"):
        frame = _with_header(frame, picture.header)
    made = message("Frame", id=frame.id, **content)
    if frame.timestamp_ns is not None:
        made.timestamp.FromNanoseconds(frame.timestamp_ns)
    return made
