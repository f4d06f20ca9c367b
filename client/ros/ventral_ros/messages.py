"""Results as ROS messages."""

import array
import math
import re
from collections.abc import Sequence
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Vector3
from sensor_msgs.msg import Image
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import (
    Detection2D,
    Detection2DArray,
    Detection3D,
    Detection3DArray,
    ObjectHypothesisWithPose,
)

from ventral import Detection, Placement, Result

# An estimate is as far off as the stated size and the side that shows are from each other.
_ESTIMATE_ERROR = 0.2


def _rotation(axes: Sequence[Sequence[float]]) -> Any:
    """The one that turns x, y and z to these axes."""
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = axes
    # Each row is the quaternion (w, x, y, z) times one of its parts. The largest is the surest.
    rows = [
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    ]
    row = rows[max(range(4), key=lambda i: rows[i][i])]
    w, x, y, z = (part / math.hypot(*row) for part in row)
    return Quaternion(w=w, x=x, y=y, z=z)


def _pose(placement: Placement) -> Any:
    return Pose(
        position=Point(**placement.position._asdict()), orientation=_rotation(placement.axes)
    )


def _describe(kind: Any, header: Any, found: Detection) -> Any:
    result = ObjectHypothesisWithPose()
    result.hypothesis.class_id, result.hypothesis.score = found.label, found.score
    return kind(header=header, id=str(found.track_id), results=[result])


def to_2d(header: Any, detections: Sequence[Detection]) -> Any:
    message = Detection2DArray(header=header)
    for found in detections:
        box = found.raw_box or found.box
        entry = _describe(Detection2D, header, found)
        entry.bbox.center.position.x, entry.bbox.center.position.y = box.center
        entry.bbox.size_x, entry.bbox.size_y = float(box.width), float(box.height)
        message.detections.append(entry)
    return message


def to_3d(header: Any, placed: Sequence[tuple[Detection, Placement]]) -> Any:
    message = Detection3DArray(header=header)
    for found, placement in placed:
        entry = _describe(Detection3D, header, found)
        entry.bbox.center = entry.results[0].pose.pose = _pose(placement)
        entry.bbox.size = Vector3(**placement.extent._asdict())
        for i, along in enumerate(placement.position if placement.estimated else ()):
            for j, other in enumerate(placement.position):
                entry.results[0].pose.covariance[6 * i + j] = _ESTIMATE_ERROR**2 * along * other
        message.detections.append(entry)
    return message


def to_transforms(header: Any, placed: Sequence[tuple[Detection, Placement]], prefix: str) -> Any:
    """The oldest track of a label has the label's name, and any others add their ids."""
    frames: dict[str, Any] = {}
    for found, placement in sorted(placed, key=lambda pair: pair[0].track_id or 0):
        name = prefix + re.sub(r"[^\w-]", "_", found.label)
        frames[f"{name}_{found.track_id}" if name in frames else name] = Transform(
            translation=Vector3(**placement.position._asdict()), rotation=_rotation(placement.axes)
        )
    return TFMessage(
        transforms=[
            TransformStamped(header=header, child_frame_id=name, transform=transform)
            for name, transform in frames.items()
        ]
    )


def to_annotated(header: Any, result: Result) -> Any:
    picture = result.draw()
    return Image(
        header=header,
        width=picture.width,
        height=picture.height,
        encoding="rgb8",
        step=3 * picture.width,
        data=array.array("B", picture.tobytes()),
    )
