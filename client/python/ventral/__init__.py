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
from ._hints import Hint, LeaveOut, Marked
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
    Removal,
    Report,
    Result,
    ServerInfo,
    Source,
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
    "Hint",
    "InvalidInput",
    "LabelScore",
    "LeaveOut",
    "LimitExceeded",
    "Marked",
    "NotFound",
    "Progress",
    "Ranking",
    "Receipt",
    "Removal",
    "Report",
    "Result",
    "ServerInfo",
    "Source",
    "Unavailable",
    "View",
]
