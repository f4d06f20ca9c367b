"""What calls return, and how each is read from its message."""

from dataclasses import dataclass, field
from typing import Any, Literal, cast

from ._errors import InvalidInput, to_error
from ._frames import Color
from ._geometry import Box, OrientedBox, Placement, Point, Vector3

_NANOSECONDS = 10**9


@dataclass(frozen=True)
class LabelScore:
    label: str
    score: float


@dataclass(frozen=True)
class Detection:
    label: str
    score: float
    box: Box
    view_id: int
    turn_degrees: float | None
    tilt_degrees: float
    runner_up: LabelScore | None
    observed: bool
    """False when tracking only remembers the object. Check it before you act on the box."""
    track_id: int | None
    last_seen_ns: int | None
    raw_box: Box | None
    raw_score: float | None
    outline: tuple[Point, ...] = ()
    oriented_box: OrientedBox | None = None
    view_to_frame: tuple[tuple[float, ...], ...] = ()
    """Two rows, which take (u, v, 1) to pixels. u and v run from 0 to 1 over the stored view."""
    placement: Placement | None = None
    """Needs intrinsics, and either depth on the object or its stated size."""
    threshold: float | None = None
    """This and the next two are the object's own, from `update`."""
    size_meters: float | None = None
    data: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Event:
    kind: Literal["appeared", "left"]
    timestamp_ns: int
    detection: Detection
    """As it was last observed."""
    interrupted: bool
    """Its track ended with its source or its label, so the object may still be there."""


@dataclass(frozen=True)
class Candidate:
    """A place that was considered for an object."""

    outcome: Literal["found", "search", "coarse_look", "it", "score", "rival", "counter_example"]
    """The step at which it was lost, unless it was found."""
    score: float
    box: Box
    outline: tuple[Point, ...]
    view_id: int
    rival: str
    """The object that took the place, if one did."""


@dataclass(frozen=True)
class _Answer:
    frame_id: str
    timestamp_ns: int | None
    width: int
    height: int
    gallery_version: int


@dataclass(frozen=True)
class Result(_Answer):
    detections: list[Detection]
    """Best first, and empty when no enrolled object is there."""
    frames_dropped: int = 0
    jpeg: bytes | None = field(default=None, repr=False)
    events: tuple[Event, ...] = ()

    def draw(self, image: Any = None, *, color: Color = "bgr") -> Any:
        """A copy of the picture with each detection's outline, label and score.

        A NumPy array gives an array, with its colors in the order of `color`. A Pillow image, a
        path or a file's bytes give a Pillow image, and so does the default, the result's `jpeg`.
        """
        from ._drawing import draw  # Pillow takes as long to import as all the rest.

        if image is None and self.jpeg is None:
            raise InvalidInput("give the picture, or ask for it with include_frame=True")
        return draw(self, self.jpeg if image is None else image, color)


@dataclass(frozen=True)
class Ranking(_Answer):
    known: bool
    """Whether the best label reaches the threshold."""
    ranking: list[LabelScore]


@dataclass(frozen=True)
class Camera:
    name: str
    state: Literal["connecting", "streaming", "stalled", "retrying"]
    error: str
    frames_searched: int
    frames_dropped: int
    frames_damaged: int = 0


@dataclass(frozen=True)
class CameraNews:
    camera: Camera
    result: Result | None
    """None unless the camera is streaming."""
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class EnrolledObject:
    label: str
    views: int


@dataclass(frozen=True)
class Source:
    """What a view was cut from."""

    name: str
    frame: int
    box: Box


@dataclass(frozen=True)
class View:
    id: int
    turn_degrees: float | None
    thumbnail_jpeg: bytes = field(repr=False)
    damaged: bool = False
    source: Source | None = None
    enrollment: int | None = None
    """The `gallery_version` of the receipt that added it."""
    number: int | None = None
    """On that enrollment's contact sheet."""


@dataclass(frozen=True)
class CounterExample:
    id: int
    thumbnail_jpeg: bytes = field(repr=False)
    damaged: bool


@dataclass(frozen=True)
class ObjectDetails:
    label: str
    threshold: float | None
    size_meters: float | None
    data: dict[str, str]
    views: list[View]
    counter_examples: list[CounterExample]


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float


@dataclass(frozen=True)
class Report:
    views: int
    frames_read: int
    turn_seen_degrees: float | None
    advice: list[str]
    look_alikes: list[LabelScore]
    contact_sheet_jpeg: bytes = field(repr=False)
    sources: tuple[Source, ...] = ()
    """Of each view, in the order of the contact sheet, which numbers them from 1."""
    doubtful: tuple[int, ...] = ()
    """The numbers of those that the others do not recognize."""


@dataclass(frozen=True)
class Receipt:
    views_added: int
    views_total: int
    gallery_version: int
    repeated: bool
    """Nothing was added, as the same was stored before."""
    left_out: tuple[str, ...] = ()
    """For an import: each view that was not stored, with the cause."""


@dataclass(frozen=True)
class Removal:
    views_removed: int
    views_left: int
    gallery_version: int


@dataclass(frozen=True)
class Enrollment:
    report: Report | None = None
    """None if the key was known."""
    receipt: Receipt | None = None
    """None if `confirm` declined."""


@dataclass(frozen=True)
class ServerInfo:
    version: str
    model_preset: str
    model_hash: str
    gallery_version: int
    objects: int
    views: int
    threads: int
    damaged_views: tuple[tuple[str, int], ...] = ()
    """The label and the id of each view that cannot be read, for `remove_view`."""


def plain(kind: Any, message: Any, /, **others: Any) -> Any:
    """Fills a class from the message's fields of the same names, but for `others`."""
    fields = message.DESCRIPTOR.fields_by_name
    same = {
        name: getattr(message, name)
        if not fields[name].has_presence or message.HasField(name)
        else None
        for name in kind.__annotations__
        if name in fields
    }
    return kind(**(same | others))


def to_receipt(message: Any) -> Receipt:
    return cast(Receipt, plain(Receipt, message, left_out=tuple(message.left_out)))


def to_server_info(message: Any) -> ServerInfo:
    damaged = tuple((view.label, view.view_id) for view in message.damaged_views)
    return cast(ServerInfo, plain(ServerInfo, message, damaged_views=damaged))


def _optional(kind: Any, message: Any, name: str) -> Any:
    return plain(kind, getattr(message, name)) if message.HasField(name) else None


def _time(message: Any, name: str) -> int | None:
    time = getattr(message, name)
    return time.seconds * _NANOSECONDS + time.nanos if message.HasField(name) else None


def _frame(info: Any) -> tuple[str, int | None, int, int, int]:
    return info.id, _time(info, "timestamp"), info.width, info.height, info.gallery_version


def _enum(message: Any, name: str, prefix: str) -> str:
    values = message.DESCRIPTOR.fields_by_name[name].enum_type.values_by_number
    return str(values[getattr(message, name)].name.removeprefix(prefix).lower())


def _outline(found: Any) -> tuple[Point, ...]:
    return tuple((corner.x, corner.y) for corner in found.outline)


def _properties(given: Any) -> dict[str, Any]:
    numbers = ("threshold", "size_meters")
    own = {name: getattr(given, name) if given.HasField(name) else None for name in numbers}
    return own | {"data": dict(given.data)}


def _placement(placed: Any) -> Placement:
    position, extent, *axes = (
        Vector3(v.x, v.y, v.z) for v in (placed.position, placed.extent, *placed.axes)
    )
    return Placement(position, extent, tuple(axes), placed.estimated)


def _detection(found: Any) -> Any:
    return plain(
        Detection,
        found,
        box=plain(Box, found.box),
        runner_up=_optional(LabelScore, found, "runner_up"),
        track_id=found.track_id or None,
        last_seen_ns=_time(found, "last_seen"),
        raw_box=_optional(Box, found, "raw_box"),
        raw_score=found.raw_score if found.observed else None,
        outline=_outline(found),
        oriented_box=_optional(OrientedBox, found, "oriented_box"),
        view_to_frame=(tuple(found.view_to_frame[:3]), tuple(found.view_to_frame[3:])),
        placement=_placement(found.placement) if found.HasField("placement") else None,
        **_properties(found.properties),
    )


def _events(reply: Any) -> tuple[Event, ...]:
    return tuple(
        plain(
            Event,
            event,
            kind=_enum(event, "kind", "EVENT_KIND_"),
            timestamp_ns=_time(event, "timestamp"),
            detection=_detection(event.detection),
        )
        for event in reply.events
    )


def to_candidates(reply: Any) -> list[Candidate]:
    return [
        plain(
            Candidate,
            place,
            outcome=_enum(place, "outcome", "OUTCOME_").removeprefix("lost_at_"),
            box=plain(Box, place.box),
            outline=_outline(place),
        )
        for place in reply.candidates
    ]


def to_result(reply: Any, frames_dropped: int = 0, events: tuple[Event, ...] = ()) -> Result:
    detections = [_detection(found) for found in reply.detections]
    return Result(*_frame(reply.frame), detections, frames_dropped, reply.jpeg or None, events)


def to_stream_result(reply: Any) -> Result:
    if reply.HasField("error"):
        raise to_error(reply.error.code, f"frame {reply.frame.id!r}: {reply.error.message}")
    return to_result(reply, reply.frames_dropped, _events(reply))


def to_ranking(reply: Any) -> Ranking:
    return Ranking(*_frame(reply.frame), reply.known, [plain(LabelScore, e) for e in reply.ranking])


def to_camera(status: Any) -> Camera:
    camera: Camera = plain(Camera, status, state=_enum(status, "state", "CAMERA_STATE_"))
    return camera


def to_camera_result(reply: Any) -> Result:
    return to_result(reply.result, reply.camera.frames_dropped)


def to_news(reply: Any) -> CameraNews:
    result = to_camera_result(reply) if reply.HasField("result") else None
    return CameraNews(to_camera(reply.camera), result, _events(reply))


def to_view(view: Any) -> View:
    source = plain(Source, view.source, box=plain(Box, view.source.box))
    return cast(View, plain(View, view, source=source if view.HasField("source") else None))


def to_details(reply: Any) -> ObjectDetails:
    return ObjectDetails(
        label=reply.label,
        views=[to_view(view) for view in reply.views],
        counter_examples=[plain(CounterExample, other) for other in reply.counter_examples],
        **_properties(reply.properties),
    )


def to_report(report: Any) -> Report:
    look_alikes = [plain(LabelScore, other) for other in report.look_alikes]
    made: Report = plain(
        Report,
        report,
        views=len(report.views),
        advice=list(report.advice),
        look_alikes=look_alikes,
        sources=tuple(Source(v.file, v.frame, plain(Box, v.box)) for v in report.views),
        doubtful=tuple(number for number, v in enumerate(report.views, 1) if v.doubtful),
    )
    return made
