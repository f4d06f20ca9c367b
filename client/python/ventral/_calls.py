"""Each call with one reply, described once for both clients."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _results as results
from ._api import message
from ._errors import Error, InvalidInput
from ._frames import Color, Frame, Picture, to_frame

T = TypeVar("T")
Region = tuple[int, int, int, int]


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    fields: dict[str, Any]
    read: Callable[[Any], T]

    def request(self) -> Any:
        return message(f"{self.method}Request", **self.fields)


def to_box(box: Region | None) -> dict[str, int] | None:
    return None if box is None else dict(zip(results.Box._fields, map(int, box), strict=True))


def to_options(
    threshold: float | None, region: Region | None, min_size: int | None, labels: Sequence[str]
) -> Any:
    if isinstance(labels, str):
        raise InvalidInput(f"labels is a list: give [{labels!r}]")
    return message(
        "SearchOptions",
        threshold=threshold,
        region=to_box(region),
        min_size=min_size,
        labels=labels,
    )


def recognize(
    picture: "Picture | Frame",
    *,
    color: Color | None = None,
    threshold: float | None = None,
    region: Region | None = None,
    min_size: int | None = None,
    labels: Sequence[str] = (),
) -> Call[results.Result]:
    """Searches a picture. An array with colors needs `color`."""
    fields = {
        "frame": to_frame(picture, color),
        "options": to_options(threshold, region, min_size, labels),
    }
    return Call("Recognize", fields, results.to_result)


def classify(
    picture: "Picture | Frame",
    *,
    color: Color | None = None,
    threshold: float | None = None,
    region: Region | None = None,
    labels: Sequence[str] = (),
) -> Call[results.Ranking]:
    """Takes a picture to show one object, and ranks the labels."""
    fields = {
        "frame": to_frame(picture, color),
        "options": to_options(threshold, region, None, labels),
    }
    return Call("Classify", fields, results.to_ranking)


def info() -> Call[results.ServerInfo]:
    """Describes the server, its model and its gallery."""
    return Call("GetServerInfo", {}, results.to_server_info)


def cameras() -> Call[list[results.Camera]]:
    """Lists the server's cameras."""
    return Call("ListCameras", {}, lambda reply: [results.to_camera(c) for c in reply.cameras])


def camera_result(camera: str, *, include_frame: bool = False) -> Call[results.Result]:
    """What a camera shows now. Raises Unavailable if it has no current frame."""
    return Call(
        "GetCameraResult",
        {"camera": camera, "include_frame": include_frame},
        results.to_camera_result,
    )


def objects() -> Call[list[results.EnrolledObject]]:
    """Lists the enrolled objects."""
    return Call(
        "ListObjects",
        {},
        lambda reply: [results.plain(results.EnrolledObject, o) for o in reply.objects],
    )


def views(label: str) -> Call[list[results.View]]:
    """Lists an object's views, with thumbnails."""
    return Call(
        "GetObject",
        {"label": label},
        lambda reply: [results.to_view(v) for v in reply.views],
    )


def rename(label: str, new_label: str) -> Call[None]:
    """Gives an object another label."""
    return Call("RenameObject", {"label": label, "new_label": new_label}, lambda _: None)


def remove(label: str) -> Call[None]:
    """Deletes an object."""
    return Call("DeleteObject", {"label": label}, lambda _: None)


def remove_view(label: str, view_id: int, *more_view_ids: int) -> Call[None]:
    """Deletes views by their ids, and with the last one the object."""
    fields = {"label": label, "view_id": view_id, "more_view_ids": more_view_ids}
    return Call("DeleteView", fields, lambda _: None)


def undo(
    label: str, enrollment: int | None = None, *, numbers: Sequence[int] | None = None
) -> Call[results.Removal]:
    """Deletes what one enrollment added, or only the views with `numbers` on its contact sheet.

    `enrollment` is the `gallery_version` of its receipt. The default is the object's last.
    """
    if numbers is not None and len(numbers) == 0:
        raise InvalidInput("numbers is empty; leave it out to undo the whole enrollment")
    fields = {"label": label, "enrollment": enrollment, "numbers": numbers}
    return Call("UndoEnrollment", fields, lambda reply: results.plain(results.Removal, reply))


def export_object(label: str) -> Call[bytes]:
    """All that is stored of an object, for `import_object` on any server."""

    def read(reply: Any) -> bytes:
        if not reply.object.views:
            raise Error(f"every view of {label!r} is damaged")
        for view_id in reply.damaged_view_ids:
            warnings.warn(f"view {view_id} of {label!r} is damaged, and left out", stacklevel=3)
        return bytes(reply.object.SerializeToString())

    return Call("ExportObject", {"label": label}, read)


def import_object(exported: bytes) -> Call[results.Receipt]:
    """Stores what `export_object` gave."""
    stored = message("StoredObject").FromString(exported)
    return Call("ImportObject", {"object": stored}, lambda reply: results.to_receipt(reply.receipt))
