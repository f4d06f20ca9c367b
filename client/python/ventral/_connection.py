"""The channel to a client's servers, and how their names become addresses."""

import re
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import grpc

from ._errors import Error, InvalidInput, Unavailable, to_error

# One label before .local. Longer names, such as Kubernetes's, are for ordinary DNS.
_MULTICAST_ADDRESS = re.compile(r"[\w-]+\.local\.?:\d+", re.IGNORECASE)


def _split(address: str) -> tuple[str, str]:
    host, _, port = address.strip().rpartition(":")
    if not (host and port.isdigit()):
        raise InvalidInput(f"{address!r} is not HOST:PORT")
    return host, port


def _look_up(servers: list[tuple[str, str]]) -> str:
    """A replica that is down may have lost its name."""
    found: list[str] = []
    for host, port in servers:
        with suppress(OSError):
            found += [f"{number}:{port}" for number in sorted(socket.gethostbyname_ex(host)[2])]
    if not found:
        raise Unavailable(f"no IPv4 address is known for {', '.join(host for host, _ in servers)}")
    return "ipv4:" + ",".join(found)


class Connection:
    """Thread-safe.

    gRPC takes a list only of numbers, and its resolver knows no mDNS and can be exchanged only for
    the whole process. So the system looks up those names: for the first call, and again for the
    call after one that found its server unavailable.
    """

    def __init__(
        self, addresses: list[str], open_channel: Callable[[str, dict[str, str]], grpc.Channel]
    ) -> None:
        self._open_channel, self._first = open_channel, addresses[0]
        self._lock = threading.Lock()
        self._target, self._closed = "", False
        by_system = len(addresses) > 1 or _MULTICAST_ADDRESS.fullmatch(self._first)
        self._servers = [_split(address) for address in addresses] if by_system else []
        # The last is in use. Calls may still be under way on the others.
        self._channels = [] if by_system else [open_channel(self._first, {})]
        self.needs_look_up = bool(by_system)

    def channel(self) -> grpc.Channel:
        """Can block if `needs_look_up`."""
        if self.needs_look_up:
            self._turn_to(_look_up(self._servers))
        return self._channels[-1]

    def _turn_to(self, target: str) -> None:
        with self._lock:
            if self._closed:
                raise Error("the client is closed")
            if target != self._target:
                authority = {"grpc.default_authority": self._first}  # For TLS.
                self._channels.append(self._open_channel(target, authority))
            self._target, self.needs_look_up = target, False

    @contextmanager
    def translated(self) -> Iterator[None]:
        """Turns gRPC's failures into `Error`."""
        try:
            yield
        except grpc.RpcError as failure:
            if self._closed:
                raise Error("the client is closed") from None
            call: Any = failure
            error = to_error(call.code().value[0], call.details() or "")
            if isinstance(error, Unavailable) and self._servers:
                self.needs_look_up = True
            raise error from None

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for channel in self._channels:
            channel.close()
