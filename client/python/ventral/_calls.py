"""Each call with one reply, described once for both clients."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Any, Generic, TypeVar

from . import _results as results
from ._api import message
from ._errors import Error, InvalidInput
from ._frames import Color, Frame, Picture, to_frame
from ._geometry import Box

T = TypeVar("T")
Region = tuple[int, int, int, int]


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    fields: dict[str, Any]
    read: Callable[[Any], T]
    timeout: float | None

    def request(self) -> Any:
        return message(f"{self.method}Request", **self.fields)

    def seconds(self, usual: float) -> float:
        return usual if self.timeout is None else self.timeout


def to_box(box: Region | None) -> dict[str, int] | None:
    return None if box is None else dict(zip(Box._fields, map(int, box), strict=True))


def to_options(
    threshold: float | None,
    region: Region | None,
    min_size: int | None,
    labels: Sequence[str],
    **more: Any,
) -> Any:
    if isinstance(labels, str):
        raise InvalidInput(f"labels is a list: give [{labels!r}]")
    return message(
        "SearchOptions",
        threshold=threshold,
        region=to_box(region),
        min_size=min_size,
        labels=labels,
        **more,
    )


def recognize(
    picture: "Picture | Frame",
    *,
    color: Color | None = None,
    threshold: float | None = None,
    region: Region | None = None,
    min_size: int | None = None,
    labels: Sequence[str] = (),
    include_frame: bool = False,
    timeout: float | None = None,
) -> Call[results.Result]:
    """Searches a picture. An array with colors needs `color`, and depth comes in a `Frame`."""
    options = to_options(threshold, region, min_size, labels, include_frame=include_frame)
    fields = {"frame": to_frame(picture, color), "options": options}
    return Call("Recognize", fields, results.to_result, timeout)


def explain(
    label: str,
    picture: "Picture | Frame",
    *,
    color: Color | None = None,
    threshold: float | None = None,
    region: Region | None = None,
    min_size: int | None = None,
    timeout: float | None = None,
) -> Call[list[results.Candidate]]:
    """The best places for an object in a picture, each with the step at which it was lost."""
    options = to_options(threshold, region, min_size, (), explain=label)
    fields = {"frame": to_frame(picture, color), "options": options}
    return Call("Recognize", fields, results.to_candidates, timeout)


def classify(
    picture: "Picture | Frame",
    *,
    color: Color | None = None,
    threshold: float | None = None,
    region: Region | None = None,
    labels: Sequence[str] = (),
    timeout: float | None = None,
) -> Call[results.Ranking]:
    """Takes a picture to show one object, and ranks the labels."""
    fields = {
        "frame": to_frame(picture, color),
        "options": to_options(threshold, region, None, labels),
    }
    return Call("Classify", fields, results.to_ranking, timeout)


def info(*, timeout: float | None = None) -> Call[results.ServerInfo]:
    """Describes the server, its model and its gallery."""
    return Call("GetServerInfo", {}, results.to_server_info, timeout)


def cameras(*, timeout: float | None = None) -> Call[list[results.Camera]]:
    """Lists the server's cameras."""
    return Call(
        "ListCameras", {}, lambda reply: [results.to_camera(c) for c in reply.cameras], timeout
    )


def camera_result(
    camera: str, *, include_frame: bool = False, timeout: float | None = None
) -> Call[results.Result]:
    """What a camera shows now. Raises Unavailable if it has no current frame."""
    fields = {"camera": camera, "include_frame": include_frame}
    return Call("GetCameraResult", fields, results.to_camera_result, timeout)


def objects(*, timeout: float | None = None) -> Call[list[results.EnrolledObject]]:
    """Lists the enrolled objects."""
    return Call(
        "ListObjects",
        {},
        lambda reply: [results.plain(results.EnrolledObject, o) for o in reply.objects],
        timeout,
    )


def views(label: str, *, timeout: float | None = None) -> Call[list[results.View]]:
    """Lists an object's views, with thumbnails."""
    return Call("GetObject", {"label": label}, lambda r: results.to_details(r).views, timeout)


def details(label: str, *, timeout: float | None = None) -> Call[results.ObjectDetails]:
    """An object's threshold, size, data, views and counter-examples."""
    return Call("GetObject", {"label": label}, results.to_details, timeout)


def update(
    label: str,
    *,
    threshold: float | EllipsisType | None = ...,
    size_meters: float | EllipsisType | None = ...,
    data: Mapping[str, str | None] | None = None,
    timeout: float | None = None,
) -> Call[None]:
    """Sets what is given of an object's threshold, longest side and data. None takes one away."""
    entries = (data or {}).items()
    numbers = {"threshold": threshold, "size_meters": size_meters}
    given = {name: value for name, value in numbers.items() if value is not ...}
    if not all(isinstance(k, str) and isinstance(v, str | None) for k, v in entries):
        raise InvalidInput("the keys and values of data are text")
    fields = {
        "label": label,
        "set": given | {"data": {key: value for key, value in entries if value is not None}},
        "clear_threshold": threshold is None,
        "clear_size": size_meters is None,
        "clear_keys": [key for key, value in entries if value is None],
    }
    return Call("UpdateObject", fields, lambda _: None, timeout)


def add_counter_example(
    label: str,
    picture: "Picture | Frame",
    box: Region,
    *,
    color: Color | None = None,
    timeout: float | None = None,
) -> Call[int]:
    """Says that what is in this box is not that object. Returns the counter-example's id."""
    fields = {"label": label, "frame": to_frame(picture, color), "box": to_box(box)}
    return Call("AddCounterExample", fields, lambda reply: int(reply.id), timeout)


def remove_counter_example(label: str, id: int, *, timeout: float | None = None) -> Call[None]:
    """Takes that back."""
    return Call("DeleteCounterExample", {"label": label, "id": id}, lambda _: None, timeout)


def rename(label: str, new_label: str, *, timeout: float | None = None) -> Call[None]:
    """Gives an object another label."""
    return Call("RenameObject", {"label": label, "new_label": new_label}, lambda _: None, timeout)


def remove(label: str, *, timeout: float | None = None) -> Call[None]:
    """Deletes an object."""
    return Call("DeleteObject", {"label": label}, lambda _: None, timeout)


def remove_view(
    label: str, view_id: int, *more_view_ids: int, timeout: float | None = None
) -> Call[None]:
    """Deletes views by their ids, and with the last one the object."""
    fields = {"label": label, "view_id": view_id, "more_view_ids": more_view_ids}
    return Call("DeleteView", fields, lambda _: None, timeout)


def undo(
    label: str,
    enrollment: int | None = None,
    *,
    numbers: Sequence[int] | None = None,
    timeout: float | None = None,
) -> Call[results.Removal]:
    """Deletes what one enrollment added, or only the views with `numbers` on its contact sheet.

    `enrollment` is the `gallery_version` of its receipt. The default is the object's last.
    """
    if numbers is not None and len(numbers) == 0:
        raise InvalidInput("numbers is empty; leave it out to undo the whole enrollment")
    fields = {"label": label, "enrollment": enrollment, "numbers": numbers}
    return Call(
        "UndoEnrollment", fields, lambda reply: results.plain(results.Removal, reply), timeout
    )


def export_object(label: str, *, timeout: float | None = None) -> Call[bytes]:
    """All that is stored of an object, for `import_object` on any server."""

    def read(reply: Any) -> bytes:
        if not reply.object.views:
            raise Error(f"every view of {label!r} is damaged")
        for view_id in reply.damaged_view_ids:
            warnings.warn(f"view {view_id} of {label!r} is damaged, and left out", stacklevel=3)
        return bytes(reply.object.SerializeToString())

    return Call("ExportObject", {"label": label}, read, timeout)


def import_object(exported: bytes, *, timeout: float | None = None) -> Call[results.Receipt]:
    """Stores what `export_object` gave."""
    stored = message("StoredObject").FromString(exported)
    return Call(
        "ImportObject", {"object": stored}, lambda reply: results.to_receipt(reply.receipt), timeout
    )
