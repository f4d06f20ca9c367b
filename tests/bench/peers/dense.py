"""ResNet-18's cells, matched as rigid templates at every place, size and tilt."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from cv2.typing import MatLike
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from peers.scenes import Found, strongest
from peers.sift import cut_out_of
from protocols import Sample, read_image

CELL_PIXELS = 16
VIEW_PIXELS = 128
TEMPLATE_CELLS = 10
NUMBERS = 128
TILTS = 12
BACKDROPS = 4  # Of an upright view. A tilted one gets half as many.
PHOTOS = 600  # For the whitening, and for each template's chance.
BEST_PHOTOS = 10
LEVEL_STEP = 2**0.5
LEVEL_REACH = 1.12  # With that, Ventral's own pyramid.
PEAKS_PER_LEVEL = 20


class Cells:
    """The stages at strides 8 and 16, at unit length, joined and whitened."""

    def __init__(self, photos: list[MatLike]) -> None:
        self._network = timm.create_model(
            "hf-hub:timm/resnet18.a1_in1k", pretrained=True, features_only=True, out_indices=(2, 3)
        ).eval()
        cells = torch.cat([self._joined(photos[i : i + 20]) for i in range(0, len(photos), 20)])
        self._mean = cells.mean((0, 1, 2))
        variances, axes = torch.linalg.eigh(torch.cov(cells.flatten(0, 2).T))
        self._axes = (axes / (variances + variances.mean() / 2).sqrt())[:, -NUMBERS:]
        self.of_photos = self._whiten(cells)

    def _joined(self, pictures: list[MatLike]) -> Tensor:
        rgb = torch.from_numpy(np.stack(pictures)).flip(3) / 255
        pixels = (rgb - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
        fine, coarse = self._network(pixels.permute(0, 3, 1, 2))
        stages = functional.avg_pool2d(fine, 2), coarse
        return torch.cat([functional.normalize(stage) for stage in stages], 1).permute(0, 2, 3, 1)

    def _whiten(self, cells: Tensor) -> Tensor:
        return functional.normalize((cells - self._mean) @ self._axes, dim=3).permute(0, 3, 1, 2)

    def __call__(self, pictures: list[MatLike]) -> Tensor:
        return self._whiten(self._joined(pictures))


def draw(sample: Sample, rooms: list[MatLike]) -> Iterator[tuple[list[MatLike], NDArray[np.bool]]]:
    """For each tilt, the view on a few backdrops, and its mask."""
    picture, mask = cut_out_of(sample)
    x, y, width, height = cv2.boundingRect(mask)
    shrink = VIEW_PIXELS / max(width, height)
    side = TEMPLATE_CELLS * CELL_PIXELS
    bgra = np.dstack([picture, (mask > 0).astype(np.uint8) * 255])[y : y + height, x : x + width]
    view = cv2.resize(bgra, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    center = (view.shape[1] / 2, view.shape[0] / 2)
    for tilt in range(TILTS):
        turn = cv2.getRotationMatrix2D(center, tilt * 360 / TILTS, 1)
        turn[:, 2] += np.subtract(side / 2, center)
        drawn = cv2.warpAffine(view, turn, (side, side))
        inside = drawn[:, :, 3:] > 127
        backdrops = rooms[: BACKDROPS if tilt == 0 else BACKDROPS // 2]
        yield [np.where(inside, drawn[:, :, :3], room[:side, :side]) for room in backdrops], inside


class Matcher:
    @torch.inference_mode()
    def __init__(self, enrolled: list[Sample], data: Path) -> None:
        files = sorted((data / "photos").iterdir())
        self._cells = Cells([read_image(file) for file in files[:: len(files) // PHOTOS]])
        rooms = [read_image(file) for file in sorted((data / "rooms").iterdir())[:BACKDROPS]]
        templates = []
        self._labels: list[str] = []
        self._boxes: list[tuple[int, ...]] = []
        for sample in enrolled:
            for pictures, inside in draw(sample, rooms):
                mask = torch.from_numpy(inside).permute(2, 0, 1).float()
                weights = functional.avg_pool2d(mask, CELL_PIXELS)
                templates.append(self._cells(pictures).mean(0) * weights / weights.sum())
                self._labels.append(sample.label)
                self._boxes.append(tuple(cv2.boundingRect(inside.astype(np.uint8))))
        self._templates = torch.stack(templates)
        fits = functional.conv2d(self._cells.of_photos, self._templates, padding=1).amax((2, 3))
        self._chances = fits.topk(BEST_PHOTOS, dim=0).values.mean(0)

    @torch.inference_mode()
    def detect(self, frame: MatLike) -> list[Found]:
        found = []
        size = min(frame.shape[:2]) / 5 * LEVEL_REACH
        while size < max(frame.shape) * LEVEL_STEP:
            found += self._search(frame, VIEW_PIXELS / size)
            size *= LEVEL_STEP
        return strongest(found)

    def _search(self, frame: MatLike, scale: float) -> list[Found]:
        height, width = frame.shape[:2]
        rows, columns = (max(1, round(side * scale / CELL_PIXELS)) for side in (height, width))
        filtering = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        level = cv2.resize(
            frame, (columns * CELL_PIXELS, rows * CELL_PIXELS), None, 0, 0, filtering
        )
        half = TEMPLATE_CELLS // 2
        fits = functional.conv2d(self._cells([level]), self._templates, padding=half)[0]
        best, which = (fits - self._chances[:, None, None]).max(0)
        is_peak = best == functional.max_pool2d(best[None], 3, 1, 1)[0]
        found = []
        for row, column in sorted(is_peak.nonzero().tolist(), key=lambda at: -best[at[0], at[1]])[
            :PEAKS_PER_LEVEL
        ]:
            template = int(which[row, column])
            x, y, across, down = np.divide(self._boxes[template], CELL_PIXELS)
            corner = np.array([column - half + x, row - half + y])
            cell = np.array([width / columns, height / rows])
            left, top = (corner * cell).clip(0).astype(int).tolist()
            right, bottom = np.minimum((corner + np.array([across, down])) * cell, (width, height))
            box = (left, top, int(right) - left, int(bottom) - top)
            found.append(Found(self._labels[template], box, float(best[row, column])))
        return found
