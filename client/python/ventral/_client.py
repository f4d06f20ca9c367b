"""The blocking client."""

import functools
import inspect
import queue
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _calls as calls
from . import _replies as replies
from ._api import bind
from ._channel import Connected
from ._errors import InvalidInput
from ._frames import Color, Frame, Picture
from ._live import CameraWatch, Stream, opening
from ._results import Enrollment, Result
from ._sources import to_source
from ._upload import Upload

P = ParamSpec("P")
T = TypeVar("T")

_NEEDS_ASYNC = "an async on_progress or confirm needs an AsyncClient"


def _blocking(describe: Callable[P, calls.Call[T]]) -> Callable[Concatenate["Client", P], T]:
    @functools.wraps(describe, assigned=("__name__", "__doc__"))
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = describe(*args, **kwargs)
        with client._connection.translated():
            return call.read(
                bind(client._connection.channel().unary_unary, call.method)(
                    call.request(), timeout=call.seconds(client._timeout)
                )
            )

    return method


def _not_awaitable(answer: object) -> object:
    """A coroutine is true, and would pass for consent."""
    if inspect.iscoroutine(answer):
        answer.close()
        raise InvalidInput(_NEEDS_ASYNC)
    return answer


def _enrolling(describe: Callable[P, Upload]) -> Callable[Concatenate["Client", P], Enrollment]:
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Enrollment:
        if any(map(inspect.iscoroutinefunction, kwargs.values())):
            raise InvalidInput(_NEEDS_ASYNC)
        upload = describe(*args, **kwargs)
        with upload.start(client._connection) as call:
            for reply in call:
                upload.respond(reply, _not_awaitable(upload.take(reply)))
        return upload.outcome

    method.__doc__ = Upload.__init__.__doc__
    return method


class Client(Connected):
    """Calls block, and are thread-safe."""

    recognize = _blocking(calls.recognize)
    explain = _blocking(calls.explain)
    classify = _blocking(calls.classify)
    info = _blocking(calls.info)
    cameras = _blocking(calls.cameras)
    camera_result = _blocking(calls.camera_result)
    objects = _blocking(calls.objects)
    views = _blocking(calls.views)
    details = _blocking(calls.details)
    update = _blocking(calls.update)
    add_counter_example = _blocking(calls.add_counter_example)
    remove_counter_example = _blocking(calls.remove_counter_example)
    rename = _blocking(calls.rename)
    remove = _blocking(calls.remove)
    remove_view = _blocking(calls.remove_view)
    undo = _blocking(calls.undo)
    export_object = _blocking(calls.export_object)
    import_object = _blocking(calls.import_object)
    enroll = _enrolling(Upload)
    open_stream = opening(Stream)
    watch = opening(CameraWatch)

    def stream(
        self,
        frames: "Iterable[Picture | Frame] | queue.Queue[Any] | queue.SimpleQueue[Any]",
        *,
        color: Color | None = None,
        lossless: bool = False,
        tracking: bool = True,
        threshold: float | None = None,
        region: calls.Region | None = None,
        min_size: int | None = None,
        labels: Sequence[str] = (),
        timeout: float | None = None,
    ) -> Generator[Result, None, None]:
        """Searches and tracks frames, which another thread takes from an iterable or a queue.

        None ends a queue. Unless `lossless`, frames that the server cannot keep up with are
        dropped. A frame that cannot be searched raises, which ends the stream, and so does a wait
        of more than `timeout` for a result.
        """
        yield from replies.stream(
            self._connection,
            to_source(frames, self._unfinished),
            color=color,
            lossless=lossless,
            tracking=tracking,
            threshold=threshold,
            region=region,
            min_size=min_size,
            labels=labels,
            timeout=timeout,
        )

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
