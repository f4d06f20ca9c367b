"""Fits models/patches.safetensors on a folder of everyday photos, and writes its test's files."""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np
import torch
from it.teachers import DINO, DINO_PATCH, DINO_REVISION, standardize, whitening
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from .people import fit_people

EVERY = 16  # Photo that is used.
SIDE = 16  # Patches of a photo.
NUMBERS = 128
UNRELATED_PATCHES = 2048
TEST_PICTURE = Path("tests/core/cortex/it_picture.png")
TEST_ROWS, TEST_COLUMNS = 4, 6


def read(path: Path) -> Tensor:
    return torch.from_numpy(np.array(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))).permute(2, 0, 1)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(prog="./run fit-patches", description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of photos, 224 pixels square")
    photos = torch.stack([read(p) for p in sorted(parser.parse_args().photos.iterdir())[::EVERY]])
    dino = AutoModel.from_pretrained(DINO, revision=DINO_REVISION).eval()

    def tokens(pictures: Tensor) -> Tensor:
        return functional.normalize(dino(standardize(pictures)).last_hidden_state[:, 1:], dim=-1)

    corner = read(TEST_PICTURE)[None, :, : TEST_ROWS * DINO_PATCH, : TEST_COLUMNS * DINO_PATCH]
    thousandths = (tokens(corner)[0] * 1000).round().int().tolist()
    Path("tests/core/enrollment/dino_tokens.json").write_text(
        json.dumps(thousandths, separators=(",", ":")) + "\n"
    )

    raw = torch.cat([tokens(batch) for batch in photos.split(8)]).flatten(0, 1)
    mean, axes = whitening(raw, NUMBERS, 0.5)
    patches = functional.normalize((raw - mean) @ axes)
    torch.manual_seed(1)
    fitted = {
        "mean": mean,
        "axes": axes,
        "unrelated": patches[torch.randperm(len(patches))[:UNRELATED_PATCHES]],
        "person": fit_people(photos, patches, SIDE),
    }
    save_file({name: t.contiguous() for name, t in fitted.items()}, "models/patches.safetensors")


if __name__ == "__main__":
    main()
