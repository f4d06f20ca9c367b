"""What can go wrong, each with the server's cause and what to do about it."""

import grpc


class Error(Exception):
    """Any failure of a call."""


class InvalidInput(Error, ValueError):
    """A picture, video, label or option cannot be used."""


class NotFound(Error, LookupError):
    """There is no such object, view or camera."""


class AlreadyExists(Error):
    """The label or key is taken."""


class LimitExceeded(Error):
    """The input is past a limit, or the server is overloaded or full."""


class AccessDenied(Error):
    """The token is missing, unknown, or of the lesser role."""


class Unavailable(Error, ConnectionError):
    """The server, its database or a camera does not answer. Worth trying again."""


class Timeout(Unavailable, TimeoutError):
    """The time that was given has passed."""


_KINDS: dict[str, tuple[type[Error], str]] = {
    "INVALID_ARGUMENT": (InvalidInput, ""),
    "NOT_FOUND": (NotFound, "objects(), views() and cameras() list what there is"),
    "ALREADY_EXISTS": (AlreadyExists, ""),
    "RESOURCE_EXHAUSTED": (LimitExceeded, ""),
    "UNAUTHENTICATED": (AccessDenied, "from Python, pass token= or token_file="),
    "PERMISSION_DENIED": (AccessDenied, ""),
    "UNAVAILABLE": (Unavailable, ""),
    "CANCELLED": (Unavailable, "the server may be stopping"),
    "DEADLINE_EXCEEDED": (Timeout, "try again, or pass a longer timeout="),
    "UNIMPLEMENTED": (Error, "check that this is a Ventral server, and not older than this client"),
}


def to_error(code: int, cause: str) -> Error:
    name = next(status.name for status in grpc.StatusCode if status.value[0] == code)
    kind, advice = _KINDS.get(name, (Error, ""))
    if kind is Unavailable and "last error" in cause:
        advice = "check that ventral-server runs there, and give ca= exactly if it uses TLS"
    return kind(f"{cause} ({advice})" if advice else cause)
