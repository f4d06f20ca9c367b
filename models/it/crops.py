"""Lessons: pieces of photos, warped, relit and cut out, with the answers for the untouched photo.

So IT learns more than its teachers know: to ignore the light, the camera and the background.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .network import CELL_PIXELS

CROP_PIXELS = 128
CELL_CENTER = 9  # In pixels from its corner.


@dataclass
class Lesson:
    rgb: Tensor
    answers: Tensor  # Crops x rows x columns x numbers.
    weights: Tensor  # Of each cell: 0 on the background.


def uniform(count: int, low: float, high: float, channels: int = 1) -> Tensor:
    return torch.empty(count, channels, 1, 1).uniform_(low, high)


def sometimes(count: int, share: float) -> Tensor:
    return (torch.rand(count, 1, 1, 1) < share).float()


def smooth_noise(count: int, knots: int) -> Tensor:
    noise = torch.randn(count, 1, knots, knots)
    rough = functional.interpolate(noise, 16, mode="bicubic", align_corners=True)
    return functional.interpolate(rough, CROP_PIXELS, mode="bilinear")


def positions(count: int, photo_pixels: int) -> Tensor:
    """Where each pixel of a crop lies in its photo, from -1 to 1: a little turned and stretched."""
    angle = torch.randn(count) * math.radians(9)
    turn = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    scale = uniform(count, -0.22, 0.22).exp()[:, 0] * CROP_PIXELS / photo_pixels
    linear = scale * turn @ (torch.eye(2) + 0.08 * torch.randn(count, 2, 2))
    room = (1 - linear.abs().sum(2, keepdim=True)).clamp(min=0)
    affine = torch.cat([linear, room * (2 * torch.rand(count, 2, 1) - 1)], 2)
    return functional.affine_grid(affine, [count, 1, CROP_PIXELS, CROP_PIXELS], align_corners=False)


def blobs(count: int) -> Tensor:
    """Masks with the size and the uneven outline of an object."""
    line = torch.linspace(-1, 1, CROP_PIXELS)
    x = (line - uniform(count, -0.2, 0.2)) / uniform(count, 0.35, 1.0)
    y = (line[:, None] - uniform(count, -0.2, 0.2)) / uniform(count, 0.35, 1.0)
    distance = torch.lerp(
        (x * x + y * y).sqrt(), torch.maximum(x.abs(), y.abs()), uniform(count, 0, 1)
    )
    return ((1 - distance + 0.12 * smooth_noise(count, 5)) * 40).clamp_(0, 1)


def relight(rgb: Tensor) -> Tensor:
    """Changes the light on pictures of 0 to 1."""
    count = len(rgb)
    strength = uniform(count, 0.2, 1.0)
    saturation = (strength * uniform(count, -0.7, 0.4)).exp() * sometimes(count, 0.85)
    night = (saturation == 0).float()
    cast = (strength * uniform(count, -0.25, 0.25, 3) * (1 - night)).exp()
    luma = torch.tensor([0.3, 0.59, 0.11]).view(1, 3, 1, 1) * uniform(count, 0.7, 1.3, 3)
    rgb = torch.lerp((rgb * luma / luma.sum(1, keepdim=True)).sum(1, keepdim=True), rgb, saturation)
    rgb = rgb.clamp_(1e-3, 1).log_().mul_((strength * uniform(count, -0.5, 0.5)).exp()).exp_()
    shading = strength * (uniform(count, -1.1, 0.5) + 0.25 * smooth_noise(count, 3))
    rgb = rgb.mul_(cast).mul_(shading.exp_())
    haze = sometimes(count, 0.25) * uniform(count, 0, 0.65)
    glare = sometimes(count, 0.15) * (smooth_noise(count, 4) * 0.7 - 0.3).clamp_(0, 0.85)
    veil = uniform(count, 0.6, 1.0) * cast.sqrt()
    return torch.lerp(rgb, veil, torch.maximum(haze, glare))


def photograph(rgb: Tensor) -> Tensor:
    """Adds a camera's blur and noise to pictures of 0 to 1, and returns bytes as floats."""
    count = len(rgb)
    for part in rgb[: count // 2].chunk(4):
        # Most objects are enlarged to reach IT, and motion blurs one direction more.
        shrink = (torch.empty(1).uniform_(0.1, 1.1) + 0.2 * torch.randn(2)).clamp(min=0).exp()
        size = [int(CROP_PIXELS / factor) for factor in shrink]
        small = functional.interpolate(part, size, mode="bilinear", antialias=True)
        small += torch.randn_like(small) * uniform(len(part), 0, 0.14) ** 2
        part.copy_(functional.interpolate(small, CROP_PIXELS, mode="bilinear"))
    noise = torch.randn(1, 1, CROP_PIXELS, CROP_PIXELS) * uniform(count, 0, 0.15) ** 2
    return rgb.add_(noise).clamp_(0, 1).mul_(255).round_()


def make_lesson(photos: Tensor, answers: Tensor, count: int, hardness: float) -> Lesson:
    """`hardness` is the share of the crops that are relit, and twice that of those cut out."""
    chosen = torch.randint(len(photos), (count,))
    grid = positions(count, photos.shape[-1])
    rgb = (
        functional.grid_sample(photos[chosen].float(), grid, "bilinear", "reflection", False) / 255
    )
    masks = torch.ones(count, 1, CROP_PIXELS, CROP_PIXELS)
    cut_out = masks[:: round(2 / hardness)]
    cut_out.copy_(blobs(len(cut_out)))
    rgb = torch.lerp(rgb.roll(1, 0), rgb, masks)
    centers = grid[:, CELL_CENTER::CELL_PIXELS, CELL_CENTER::CELL_PIXELS]
    taught = functional.grid_sample(answers[chosen].float(), centers, "bilinear", "border", False)
    relit = round(hardness * count)
    return Lesson(
        torch.cat([photograph(relight(rgb[:relit])), (rgb[relit:] * 255).round()]),
        functional.normalize(taught).permute(0, 2, 3, 1),
        (functional.avg_pool2d(masks, CELL_PIXELS)[:, 0] * 2 - 0.6).clamp(0, 1),
    )
