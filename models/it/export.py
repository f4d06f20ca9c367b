"""Writes IT in 8 bits, as `ventral-trainer learn --it` reads it, and an answer to test it by."""

import json
import struct
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .crops import make_lesson
from .network import V1_GAIN, V1_NEURONS, It, Layer, v1
from .teachers import whitening

KEPT_NUMBERS = 96
DAMPING = 2.0  # Mild: the axes with little variance are those that IT is least sure of.
MOST_WEIGHT = 63
NORMALIZED_GAIN = 32
USUAL_PEAK = 230  # Of 255, leaving room for what the sample does not show.
SAMPLE_CROPS = 512


def dense(weights: Tensor, biases: Tensor) -> bytes:
    """The layout of DenseWeights."""
    scales = weights.abs().amax(1).clamp(min=1e-12) / MOST_WEIGHT
    lists = [(weights / scales[:, None]).round().to(torch.int8), scales, biases]
    return struct.pack("<i", weights.shape[1]) + b"".join(
        struct.pack("<I", values.numel()) + values.numpy().tobytes() for values in lists
    )


def quantize(layer: Layer, steps_below: Tensor, peaks: Tensor) -> tuple[bytes, Tensor]:
    """Folds in the batch normalization. Also returns each neuron's steps for a response of 1."""
    norm = layer.batch_norm
    assert norm.running_mean is not None and norm.running_var is not None
    steps = USUAL_PEAK / peaks.clamp(min=peaks.mean() / 4)
    gains = torch.ones_like(steps) if layer.normalized else steps
    slopes = norm.weight / (norm.running_var + norm.eps).sqrt()
    weights = layer.weight * (gains * slopes)[:, None] / steps_below.repeat(layer.side**2)
    return (
        dense(weights, gains * (norm.bias - slopes * norm.running_mean)),
        torch.full_like(steps, NORMALIZED_GAIN) if layer.normalized else steps,
    )


def test_picture() -> Tensor:
    """Shapes of all sizes and colors, as RGB bytes."""
    random = np.random.default_rng(0)
    picture = np.full((64, 96, 3), 128, np.uint8)
    for size in np.geomspace(40, 3, 60).astype(int).tolist():
        center = random.integers(0, (96, 64)).tolist()
        color = random.integers(0, 256, 3).tolist()
        cv2.ellipse(picture, center, (size, size // 3), random.uniform(0, 180), 0, 360, color, -1)
    return torch.from_numpy(picture)


@torch.no_grad()
def export(network: It, photos: Tensor, answers: Tensor, folder: Path) -> None:
    torch.manual_seed(0)
    peaks: dict[Layer, Tensor] = {}
    layers = [layer for layer in network.modules() if isinstance(layer, Layer)]
    for layer in layers:
        layer.register_forward_hook(lambda own, _, out: peaks.update({own: out.amax((0, 2, 3))}))
    cells = network(v1(make_lesson(photos, answers, SAMPLE_CROPS, hardness=1).rgb)).flatten(0, 2)
    _, axes = whitening(functional.normalize(cells), KEPT_NUMBERS, DAMPING)

    parts = []
    steps = [torch.full((2 * V1_NEURONS,), float(V1_GAIN))]
    for layer in layers:
        below = steps[-1]
        if layer is network.hidden:
            below = torch.cat([steps[len(network.posterior)].repeat(4), below])
        part, own = quantize(layer, below, peaks[layer])
        parts.append(part)
        steps.append(own)
    parts.append(dense(axes.T @ network.output.weight / steps[-1], network.output.bias @ axes))
    (folder / "it.weights").write_bytes(b"".join(parts))

    picture = test_picture()
    answer = network(v1(picture.permute(2, 0, 1)[None].float())).flatten(0, 2) @ axes
    cv2.imwrite(str(folder / "it_picture.png"), cv2.cvtColor(picture.numpy(), cv2.COLOR_RGB2BGR))
    thousandths = (functional.normalize(answer) * 1000).round().int().tolist()
    (folder / "it_cells.json").write_text(json.dumps(thousandths, separators=(",", ":")) + "\n")
