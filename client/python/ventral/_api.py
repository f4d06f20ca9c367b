"""The API's messages and methods, made at import from the descriptors in the package."""

from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_POOL = descriptor_pool.DescriptorPool()
for _file in descriptor_pb2.FileDescriptorSet.FromString(
    files("ventral").joinpath("api.binpb").read_bytes()
).file:
    _POOL.Add(_file)

_METHODS = {
    method.name: method
    for service in ("RecognitionService", "CameraService", "GalleryService")
    for method in _POOL.FindServiceByName(f"ventral.v1.{service}").methods
}


def message(name: str, /, **fields: Any) -> Any:
    """Fields that are None stay unset."""
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(f"ventral.v1.{name}"))(
        **fields
    )


def service_of(method: str) -> str:
    return str(_METHODS[method].containing_service.full_name)


def bind(kind: Any, method: str) -> Any:
    """`kind` is one of a channel's `unary_unary`, `unary_stream` and `stream_stream`."""
    reply = message_factory.GetMessageClass(_METHODS[method].output_type)
    return kind(
        f"/{service_of(method)}/{method}",
        lambda request: request.SerializeToString(),
        reply.FromString,
    )
