"""A linear rule that tells the patches of hands, arms and faces from all others.

Its examples are model-labelled: patches in the color of skin, where DETR finds a person.
"""

import cv2
import numpy as np
import torch
from it.teachers import standardize
from torch import Tensor
from torch.nn import functional
from transformers import DetrForObjectDetection

DETR = "facebook/detr-resnet-50"
DETR_REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
DETR_PIXELS = 320
PERSON = 1  # Its class.
SURE, POSSIBLE = 0.95, 0.3
LEAST_SKIN, MOST_SKIN = (30, 138, 85), (255, 178, 125)  # Y, Cr and Cb.
PENALTY = 10
NEWTON_STEPS = 10


def person_scores(photos: Tensor, side: int) -> Tensor:
    """For each patch, the best score of the people whose boxes hold it."""
    detr = DetrForObjectDetection.from_pretrained(DETR, revision=DETR_REVISION).eval()
    line = (torch.arange(side) + 0.5) / side
    scores = []
    for batch in photos.split(8):
        found = detr(functional.interpolate(standardize(batch), DETR_PIXELS, mode="bilinear"))
        x, y, width, height = found.pred_boxes[..., None, None].unbind(2)
        inside = ((line - x).abs() < width / 2) & ((line[:, None] - y).abs() < height / 2)
        scores.append((found.logits.softmax(-1)[..., PERSON, None, None] * inside).amax(1))
    return torch.cat(scores).flatten()


def skin_colored(photos: Tensor, side: int) -> Tensor:
    shares = []
    for photo in photos:
        colors = cv2.cvtColor(photo.permute(1, 2, 0).numpy(), cv2.COLOR_RGB2YCrCb)
        skin = cv2.inRange(colors, np.array(LEAST_SKIN), np.array(MOST_SKIN))
        shares.append(cv2.resize(skin, (side, side), interpolation=cv2.INTER_AREA) / 255)
    return torch.from_numpy(np.stack(shares)).flatten() > 0.4


def fit_logistic(inputs: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    penalty = torch.full((inputs.shape[1],), float(PENALTY))
    penalty[-1] = 0
    rule = torch.zeros_like(penalty)
    for _ in range(NEWTON_STEPS):
        chance = (inputs @ rule).sigmoid()
        curvature = (inputs.T * weights * chance * (1 - chance)) @ inputs + penalty.diag()
        slope = inputs.T @ (weights * (chance - truth.float())) + penalty * rule
        rule -= torch.linalg.solve(curvature, slope)
    return rule


def fit_people(photos: Tensor, patches: Tensor, side: int) -> Tensor:
    """A weight for each number of a patch, and a bias, which give the log odds of a person."""
    scores, colored = person_scores(photos, side), skin_colored(photos, side)
    inputs = functional.pad(patches, [0, 1], value=1)
    # Wood and fur are the likely mistakes. Clothes are a small one.
    others = (scores < POSSIBLE) * (0.5 + 0.5 * colored) + 0.1 * ((scores > SURE) & ~colored)
    skin = (scores > SURE) & colored
    # A box also holds some of the room, which a first fit weeds out.
    skin &= inputs @ fit_logistic(inputs, skin, others + 8 * skin) > 0
    return fit_logistic(inputs, skin, others + 8 * skin)
