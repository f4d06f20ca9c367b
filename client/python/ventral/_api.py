"""The API's messages and methods, made at import from the descriptors in the package."""

from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_POOL = descriptor_pool.DescriptorPool()
_FILES = descriptor_pb2.FileDescriptorSet.FromString(
    files("ventral").joinpath("api.binpb").read_bytes()
).file
for _file in _FILES:
    _POOL.Add(_file)

# All are held, as Protobuf 4 crashes when the class of a message in use is collected.
_CLASSES = message_factory.GetMessageClassesForFiles([file.name for file in _FILES], _POOL)

_METHODS = {
    method.name: method
    for service in ("RecognitionService", "CameraService", "GalleryService")
    for method in _POOL.FindServiceByName(f"ventral.v1.{service}").methods
}


def message(name: str, /, **fields: Any) -> Any:
    """Fields that are None stay unset."""
    return _CLASSES[f"ventral.v1.{name}"](**fields)


def service_of(method: str) -> str:
    return str(_METHODS[method].containing_service.full_name)


def bind(kind: Any, method: str) -> Any:
    """`kind` is one of a channel's `unary_unary`, `unary_stream` and `stream_stream`."""
    reply = _CLASSES[_METHODS[method].output_type.full_name]
    return kind(
        f"/{service_of(method)}/{method}",
        lambda request: request.SerializeToString(),
        reply.FromString,
    )
