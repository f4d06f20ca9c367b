"""Results, drawn on their picture."""

import os
from io import BytesIO
from typing import Any

from PIL import Image, ImageDraw, ImageFont, ImageOps

from ._errors import InvalidInput
from ._frames import Color
from ._results import Result

# As the command line and the web page color a label.
_PALETTE = ("#5ee6a8", "#6cc8ff", "#ffc05c", "#f5a3ff", "#f2ee6b", "#ff9d8f")
_INK = "#10141a"
_PIXELS_PER_UNIT = 640  # Of the picture's longer side, so that marks scale with it.


def _annotate(result: Result, picture: Image.Image) -> Image.Image:
    picture = picture.convert("RGB")
    pen = ImageDraw.Draw(picture)
    unit = max(0.75, max(picture.size) / _PIXELS_PER_UNIT)
    font = ImageFont.load_default(14 * unit)
    across, down = picture.width / result.width, picture.height / result.height
    for found in reversed(result.detections):
        color = _PALETTE[sum(found.label.encode()) % len(_PALETTE)]
        corners = [(x * across, y * down) for x, y in found.outline]
        stroke = round((2.5 if found.observed else 1) * unit)
        pen.line(corners + corners[:2], color, stroke, joint="curve")
        text = f"{found.label}  {found.score:.2f}"
        width, height = font.getlength(text) + 12 * unit, 20 * unit
        left = max(0, min(found.box.x * across, picture.width - width))
        top = max(0, found.box.y * down - height - 3 * unit)
        pen.rounded_rectangle((left, top, left + width, top + height), 5 * unit, color)
        pen.text((left + width / 2, top + height / 2), text, _INK, font, anchor="mm")
    return picture


def _annotate_array(result: Result, array: Any, color: Color) -> Any:
    import numpy  # Only those who have arrays need it.

    if array.dtype != numpy.uint8:
        raise InvalidInput(f"convert the array from {array.dtype} to uint8 to draw on it")
    order = slice(None, None, -1 if color == "bgr" else 1)
    channels = numpy.atleast_3d(array)[..., :3]
    rgb = numpy.broadcast_to(channels, (*channels.shape[:2], 3))[..., order]
    return numpy.asarray(_annotate(result, Image.fromarray(rgb)))[..., order].copy()


def draw(result: Result, image: Any, color: Color) -> Any:
    if hasattr(image, "dtype"):
        return _annotate_array(result, image, color)
    if isinstance(image, bytes | bytearray | memoryview):
        image = BytesIO(image)
    if isinstance(image, str | os.PathLike | BytesIO):
        with Image.open(image) as stored:
            image = ImageOps.exif_transpose(stored)
    if not isinstance(image, Image.Image):
        raise InvalidInput(
            f"cannot draw on a {type(image).__name__}: ask for the picture with "
            "include_frame=True, and call draw() with none"
        )
    return _annotate(result, image)
