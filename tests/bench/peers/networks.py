"""Pretrained networks as embeddings: a picture takes the label of the nearest enrolled view."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import timm
import torch
import transformers
from numpy.typing import NDArray
from PIL import Image, ImageOps

from protocols import Sample

Embed = Callable[[Image.Image], NDArray[np.float32]]

# Both models crop the middle of a picture, DINOv2 to 224 of 256. This margin keeps a box whole.
BOX_MARGIN = 256 / 224
PADDING = (124, 116, 104)  # ImageNet's mean color, which both models take as zero.


def resnet() -> Embed:
    """The pooled features before the classifier."""
    model = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True, num_classes=0)
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    model.eval()
    return lambda picture: model(prepare(picture)[None])[0].numpy()


def dinov2() -> Embed:
    """The class token, which its authors use for nearest neighbors."""
    name = "facebook/dinov2-small"
    model = transformers.AutoModel.from_pretrained(name)
    prepare = transformers.AutoImageProcessor.from_pretrained(name)
    return lambda picture: model(**prepare(picture, return_tensors="pt")).pooler_output[0].numpy()


def picture_of(sample: Sample) -> Image.Image:
    picture = Image.fromarray(cv2.cvtColor(sample.read(), cv2.COLOR_BGR2RGB))
    if sample.box is None:
        return picture
    x, y, width, height = sample.box
    side = round(max(width, height) * BOX_MARGIN)
    left, top = (side - width) // 2, (side - height) // 2
    border = (left, top, side - width - left, side - height - top)
    return ImageOps.expand(picture.crop((x, y, x + width, y + height)), border, PADDING)


class NearestView:
    def __init__(self, embed: Embed) -> None:
        @cache
        def direction(sample: Sample) -> NDArray[np.float32]:
            with torch.inference_mode():
                vector = embed(picture_of(sample))
            return np.asarray(vector / np.linalg.norm(vector))

        self._direction = direction

    def top_1(self, enrolled: list[Sample], tests: list[Sample]) -> dict[str, float]:
        views = np.stack([self._direction(sample) for sample in enrolled])
        right = sum(
            enrolled[int(np.argmax(views @ self._direction(test)))].label == test.label
            for test in tests
        )
        return {"top-1": right / len(tests)}
