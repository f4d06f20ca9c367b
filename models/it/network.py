"""IT in floating point. core/cortex/it.cc is the same network in 8 bits."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

CELL_PIXELS = 16
TAUGHT_NUMBERS = 128
V1_NEURONS = 16
V1_GAIN = 64  # Steps for a response of 1, as the C++ V1 rounds them.
V1_FLOOR = 100.0  # sigma^2, in squared gray levels: the energy of a camera's noise.
FLOOR = 0.1  # sigma^2 of the normalized layers.


def v1_filters() -> Tensor:
    """V1's even and odd Gabor filters and its spot. The color neurons take the three empty rows."""
    y, x = torch.meshgrid(torch.arange(8) - 3.5, torch.arange(8) - 3.5, indexing="ij")

    def gabor(orientation: int, phase: float) -> Tensor:
        theta = orientation * math.pi / 6
        u = x * math.cos(theta) + y * math.sin(theta)
        v = y * math.cos(theta) - x * math.sin(theta)
        envelope = torch.exp(-(u**2 + 0.8**2 * v**2) / (2 * 2.0**2))
        wave = torch.cos(2 * math.pi * u / 5.6 - phase)
        return envelope * (wave - (envelope * wave).sum() / envelope.sum())

    def blob(sigma: float) -> Tensor:
        return (-(x**2 + y**2) / (2 * sigma**2)).flatten().softmax(0).view(8, 8)

    filters = torch.zeros(V1_NEURONS, 8, 8)
    for orientation in range(6):
        filters[orientation] = gabor(orientation, 0)
        filters[8 + orientation] = gabor(orientation, math.pi / 2)
    filters[6] = blob(1.3) - blob(2.6)
    return functional.normalize(filters.flatten(1)).view(-1, 1, 8, 8)


V1_FILTERS = v1_filters()


def normalize(responses: Tensor, floor: float) -> Tensor:
    """L / sqrt(sigma^2 + the mean L^2 of the 3 x 3 columns around)."""
    energy = responses.square().mean(1, keepdim=True).float()
    around = functional.avg_pool2d(functional.pad(energy, [1] * 4, "replicate"), 3, 1)
    return responses * (around + floor).rsqrt().to(responses.dtype)


def v1(rgb: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """The positive and the negative part of each response, at every second pixel of 0 to 255."""
    gray = (0.299 * rgb[:, 0] + 0.587 * rgb[:, 1] + 0.114 * rgb[:, 2])[:, None]
    filtered = functional.conv2d(functional.pad(gray, [3] * 4, "replicate"), V1_FILTERS, stride=2)
    responses = normalize(filtered, V1_FLOOR)
    red, green, blue = functional.avg_pool2d(rgb, 2).unbind(1)
    intensity = red + green + blue
    responses[:, 7] = 4 * (red - green) / (intensity + 40)
    responses[:, 14] = 4 * (blue - (red + green) / 2) / (intensity + 40)
    responses[:, 15] = intensity / 192 - 2
    columns = responses.to(dtype, memory_format=torch.channels_last).permute(0, 2, 3, 1)
    return torch.cat([columns, -columns], 3).clamp_(0, 255 / V1_GAIN).permute(0, 3, 1, 2)


class Layer(nn.Module):
    """Rectified neurons on side x side columns. A row of weights runs over y, x and then inputs."""

    def __init__(
        self,
        inputs: int,
        neurons: int,
        side: int = 3,
        stride: int = 1,
        reach_back: int = 1,
        normalized: bool = False,
    ) -> None:
        super().__init__()
        self.side, self.stride, self.reach_back = side, stride, reach_back
        self.normalized = normalized
        field = side * side * inputs
        self.weight = nn.Parameter(torch.randn(neurons, field) / math.sqrt(field))
        self.batch_norm = nn.BatchNorm2d(neurons)

    def forward(self, below: Tensor) -> Tensor:
        kernel = self.weight.view(len(self.weight), self.side, self.side, -1).permute(0, 3, 1, 2)
        if self.side > 1 and self.reach_back == 0:
            below = functional.pad(below, [0, 1, 0, 1])
        sums = functional.conv2d(below, kernel, stride=self.stride, padding=self.reach_back)
        responses = self.batch_norm(sums).relu_()
        return normalize(responses, FLOOR) if self.normalized else responses


class It(nn.Module):
    """From V1's responses to a vector for each cell of 16 x 16 pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.posterior = nn.Sequential(
            Layer(2 * V1_NEURONS, 48, stride=2, normalized=True),
            Layer(48, 96, stride=2),
            Layer(96, 96, normalized=True),
        )
        # The first field starts at its column, not before it. That centers the cells.
        self.anterior = nn.Sequential(
            Layer(96, 160, stride=2, reach_back=0), *(Layer(160, 160) for _ in range(3))
        )
        self.hidden = Layer(4 * 96 + 160, 256, side=1, reach_back=0)
        self.output = nn.Linear(256, TAUGHT_NUMBERS)

    def forward(self, responses: Tensor) -> Tensor:
        """Returns pictures x rows x columns x numbers."""
        posterior = self.posterior(responses)
        quarters = [posterior[:, :, y::2, x::2] for y in (0, 1) for x in (0, 1)]
        hidden = self.hidden(torch.cat([*quarters, self.anterior(posterior)], 1))
        cells: Tensor = self.output(hidden.permute(0, 2, 3, 1))
        return cells
