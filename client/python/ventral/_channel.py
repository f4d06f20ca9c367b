"""Where a client connects, and how it knows the server and proves itself."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import grpc

from ._api import service_of
from ._connection import Connection
from ._errors import InvalidInput
from ._sources import Unfinished

File: TypeAlias = "str | os.PathLike[str] | None"

_MESSAGE_BYTES = 64 << 20
_SILENCE_MS = 10_000  # A silent server is pinged after this long, and given up after as long again.
# Not Enroll, which repeats itself: gRPC never ends a stream whose retry finds no server.
_SAFE_TO_REPEAT = (
    "Recognize Classify GetServerInfo ListCameras ListObjects GetObject ExportObject ImportObject "
    "UpdateObject AddCounterExample"
)
_CHANGES = "RenameObject DeleteObject DeleteView DeleteCounterExample"
_RETRY = {
    "maxAttempts": 5,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],  # A stopping server gives either.
}
_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": service_of(m), "method": m} for m in _SAFE_TO_REPEAT.split()],
            "retryPolicy": _RETRY,
        },
        {
            "name": [{"service": service_of(m), "method": m} for m in _CHANGES.split()],
            "retryPolicy": _RETRY | {"retryableStatusCodes": ["CANCELLED"]},  # Never started.
        },
    ],
}
_OPTIONS = {
    "grpc.service_config": json.dumps(_CONFIG),
    "grpc.max_receive_message_length": _MESSAGE_BYTES,
    "grpc.per_rpc_retry_buffer_size": _MESSAGE_BYTES,
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2000,
    # A rollout can replace every address within gRPC's own 30 s. It asks only after a loss.
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    "grpc.keepalive_time_ms": _SILENCE_MS,
    "grpc.keepalive_timeout_ms": _SILENCE_MS,
    "grpc.http2.ping_timeout_ms": _SILENCE_MS,  # Newer gRPC goes by this one.
    "grpc.http2.max_pings_without_data": 0,
    "grpc.enable_http_proxy": 0,  # A web proxy should not be sent camera frames.
}


def _read(path: File, variable: str) -> bytes | None:
    path = path or os.environ.get(variable)
    try:
        return Path(path).read_text("utf-8-sig").encode() if path else None
    except OSError as error:  # Not quoted: the secret itself may have been given for a path.
        raise InvalidInput(f"cannot read the file for {variable}: {error.strerror}") from None


class Connected:
    """The constructor of both clients."""

    def __init__(
        self,
        server: str | Sequence[str] | None = None,
        *,
        ca: File = None,
        tls: bool = False,
        token: str | None = None,
        token_file: File = None,
        cert: File = None,
        key: File = None,
        timeout: float = 60,
    ) -> None:
        """Connects on the first call. What is not given comes from the VENTRAL_* variables.

        Calls go to each of several servers in turn. `ca` is the server's certificate or its
        authority's, and turns on TLS; `tls` does so with the system's authorities. `cert` and
        `key` are for a server that asks for them. `timeout` is for calls with one reply that
        give none.
        """
        server = server or os.environ.get("VENTRAL_SERVER") or "127.0.0.1:50051"
        addresses = server.split(",") if isinstance(server, str) else list(server)
        self._timeout = timeout
        self._unfinished: Unfinished = {}

        roots, chain = _read(ca, "VENTRAL_CA"), _read(cert, "VENTRAL_CERT")
        token = (
            token
            or (_read(token_file, "VENTRAL_TOKEN_FILE") or b"").decode()
            or os.environ.get("VENTRAL_TOKEN")
        )
        tokens = (token or "").split()
        if not (roots or tls or os.environ.get("VENTRAL_TLS", "0") not in ("", "0")):
            if tokens or chain:
                raise InvalidInput(
                    "credentials are sent only over TLS: pass the server's certificate as ca="
                )
            self._connection = Connection(
                addresses,
                lambda target, more: grpc.insecure_channel(target, list((_OPTIONS | more).items())),
            )
            return
        private = _read(key, "VENTRAL_KEY")
        if bool(chain) != bool(private):
            raise InvalidInput("cert= and key= go together")
        credentials = grpc.ssl_channel_credentials(roots, private, chain)
        if tokens:
            credentials = grpc.composite_channel_credentials(
                credentials, grpc.access_token_call_credentials(tokens[0])
            )
        self._connection = Connection(
            addresses,
            lambda target, more: grpc.secure_channel(
                target, credentials, list((_OPTIONS | more).items())
            ),
        )
