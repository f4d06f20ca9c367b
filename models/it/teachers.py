"""What two pretrained networks say of each cell of each photo: the answers that IT learns."""

from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from .network import CELL_PIXELS, TAUGHT_NUMBERS

RESNET = "timm/resnet18.a1_in1k@491b427b45c94c7fb0e78b5474cc919aff584bbf"
DINO = "facebook/dinov2-small"
DINO_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
DINO_LAYERS = 9  # The last three say more of a thing's kind, and less of which one it is.
DINO_PATCH = 14
PHOTO_PIXELS = 224
CELLS = PHOTO_PIXELS // CELL_PIXELS
WHITENING_PHOTOS = 1024
BATCH = 16


def read_photos(folder: Path, random: np.random.Generator) -> Tensor:
    """Each photo as it is, and again mirrored, enlarged and often turned. RGB bytes, shuffled."""
    photos = []
    for path in sorted(folder.iterdir()):
        size = (PHOTO_PIXELS, PHOTO_PIXELS)
        bgr = cv2.imread(str(path))
        if bgr is None:
            raise SystemExit(f"{path} is not a picture")
        photo = cv2.resize(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), size, interpolation=cv2.INTER_AREA)
        degrees = random.uniform(0, 360) if random.random() < 0.6 else 0
        turn = cv2.getRotationMatrix2D(
            (size[0] / 2, size[1] / 2), degrees, random.uniform(1.1, 1.9)
        )
        closer = cv2.warpAffine(
            cv2.flip(photo, 1), turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )
        photos += [photo, closer]
    shuffled = np.stack([photos[i] for i in random.permutation(len(photos))])
    return torch.from_numpy(shuffled).permute(0, 3, 1, 2)


def standardize(photos: Tensor) -> Tensor:
    """From RGB bytes to what networks that were trained on ImageNet take."""
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]) * 255
    return (photos - mean[:, None, None]) / deviation[:, None, None]


class Teachers:
    def __init__(self) -> None:
        self.resnet = timm.create_model(
            f"hf-hub:{RESNET}", pretrained=True, features_only=True, out_indices=(2, 3)
        )
        self.resnet.eval().bfloat16()
        self.dino = AutoModel.from_pretrained(DINO, revision=DINO_REVISION).eval().bfloat16()
        self.dino.encoder.layer = self.dino.encoder.layer[:DINO_LAYERS]

    def __call__(self, photos: Tensor) -> Tensor:
        """Each stage at unit length, joined: photos x rows x columns x numbers."""
        pixels = standardize(photos)
        stages = [
            functional.adaptive_avg_pool2d(stage.float(), CELLS).permute(0, 2, 3, 1)
            for stage in self.resnet(pixels.bfloat16())
        ]
        patches = functional.interpolate(pixels, CELLS * DINO_PATCH, mode="bilinear").bfloat16()
        tokens = self.dino(patches).last_hidden_state[:, 1:].float()
        stages.append(tokens.unflatten(1, (CELLS, CELLS)))
        return torch.cat([functional.normalize(stage, dim=-1) for stage in stages], -1)


def whitening(cells: Tensor, numbers: int, damping: float) -> tuple[Tensor, Tensor]:
    """The mean, and the main axes, each over sqrt(its variance + damping * the mean variance)."""
    variances, axes = torch.linalg.eigh(torch.cov(cells.T))
    scaled = axes / (variances + damping * variances.mean()).sqrt()
    return cells.mean(0), scaled.flip(1)[:, :numbers]


@torch.no_grad()
def answers_for(photos: Tensor) -> Tensor:
    """Unit vectors: photos x numbers x rows x columns."""
    teachers = Teachers()
    first = torch.cat([teachers(batch) for batch in photos[:WHITENING_PHOTOS].split(BATCH)])
    mean, axes = whitening(first.flatten(0, 2), TAUGHT_NUMBERS, 0.5)

    def shorten(cells: Tensor) -> Tensor:
        return functional.normalize((cells - mean) @ axes, dim=-1).half()

    rest = [shorten(teachers(batch)) for batch in photos[WHITENING_PHOTOS:].split(BATCH)]
    return torch.cat([shorten(first), *rest]).permute(0, 3, 1, 2)
