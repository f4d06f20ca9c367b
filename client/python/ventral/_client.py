"""The blocking client."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _calls as calls
from . import _replies as replies
from ._api import bind
from ._channel import Connected
from ._errors import translated
from ._results import CameraNews, Enrollment
from ._upload import Upload

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(describe: Callable[P, calls.Call[T]]) -> Callable[Concatenate["Client", P], T]:
    @functools.wraps(describe, assigned=("__name__", "__doc__"))
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = describe(*args, **kwargs)
        with translated():
            return call.read(
                bind(client._channel.unary_unary, call.method)(
                    call.request(), timeout=client._timeout
                )
            )

    return method


def _enrolling(describe: Callable[P, Upload]) -> Callable[Concatenate["Client", P], Enrollment]:
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Enrollment:
        upload = describe(*args, **kwargs)
        with upload.start(client._channel) as call:
            for reply in call:
                upload.take(reply)
        return upload.outcome

    method.__doc__ = Upload.__init__.__doc__
    return method


def _streaming(
    start: Callable[Concatenate[Any, P], replies.Replies[T]],
) -> Callable[Concatenate["Client", P], Iterator[T]]:
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        yield from start(client._channel, *args, **kwargs)

    method.__doc__ = start.__doc__
    return method


class Client(Connected):
    """Calls block, and are thread-safe."""

    recognize = _blocking(calls.recognize)
    classify = _blocking(calls.classify)
    info = _blocking(calls.info)
    cameras = _blocking(calls.cameras)
    camera_result = _blocking(calls.camera_result)
    objects = _blocking(calls.objects)
    views = _blocking(calls.views)
    rename = _blocking(calls.rename)
    remove = _blocking(calls.remove)
    remove_view = _blocking(calls.remove_view)
    export_object = _blocking(calls.export_object)
    import_object = _blocking(calls.import_object)
    enroll = _enrolling(Upload)
    stream = _streaming(replies.stream)

    def watch(self, camera: str, *, include_frame: bool = False) -> Iterator[CameraNews]:
        """Each result and each failure of one of the server's cameras, without end."""
        yield from replies.watch(self._channel, camera, include_frame)

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
