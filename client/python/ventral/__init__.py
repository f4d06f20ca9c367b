"""A client for a Ventral server: `Client` blocks, and `AsyncClient` is for asyncio."""

from ._async_client import AsyncClient
from ._client import Client
from ._errors import (
    AccessDenied,
    AlreadyExists,
    Error,
    InvalidInput,
    LimitExceeded,
    NotFound,
    Unavailable,
)
from ._frames import Frame
from ._results import (
    Box,
    Camera,
    CameraNews,
    Detection,
    EnrolledObject,
    Enrollment,
    LabelScore,
    Progress,
    Ranking,
    Receipt,
    Report,
    Result,
    ServerInfo,
    View,
)

__all__ = [
    "AccessDenied",
    "AlreadyExists",
    "AsyncClient",
    "Box",
    "Camera",
    "CameraNews",
    "Client",
    "Detection",
    "EnrolledObject",
    "Enrollment",
    "Error",
    "Frame",
    "InvalidInput",
    "LabelScore",
    "LimitExceeded",
    "NotFound",
    "Progress",
    "Ranking",
    "Receipt",
    "Report",
    "Result",
    "ServerInfo",
    "Unavailable",
    "View",
]
