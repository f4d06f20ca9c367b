"""Teaches IT to give the teachers' answers, and goes on from its checkpoint if there is one."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from .crops import make_lesson
from .network import It, Layer, v1

BATCH = 48
MUON_RATE = 0.02
ADAM_RATE = 0.003
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 250


@dataclass
class Round:
    steps: int
    hardness: float  # Of its lessons.
    top_pace: float  # Times the rates.
    cooling_share: float  # Of its steps, over which the pace falls to 0.


# Hard lessons teach it to ignore the light, and easier ones leave room for more of the teachers.
ROUNDS = [Round(14_000, 1, 1, 0.45), Round(30_000, 0.5, 0.7, 0.7)]


def schedule(effort: float) -> Iterator[tuple[float, float]]:
    """Each step's hardness and pace."""
    for each in ROUNDS:
        steps = round(each.steps * effort)
        for step in range(1, steps + 1):
            cooling = (steps + 1 - step) / (each.cooling_share * steps)
            yield each.hardness, each.top_pace * min(1, step / WARM_UP_STEPS, cooling)


def teach(photos: Tensor, answers: Tensor, effort: float, seed: int, checkpoint: Path) -> It:
    torch.manual_seed(seed)
    network = It()
    matrices = [layer.weight for layer in network.modules() if isinstance(layer, Layer)]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    muon = torch.optim.Muon(matrices, weight_decay=0.02)
    adam = torch.optim.AdamW(others, weight_decay=0)
    parts: list[It | torch.optim.Optimizer] = [network, muon, adam]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    cosines = []
    plan = list(schedule(effort))
    steps = len(plan)
    for step, (hardness, pace) in islice(enumerate(plan, 1), done, None):
        torch.manual_seed(seed * 1_000_003 + step)
        muon.param_groups[0]["lr"] = MUON_RATE * pace
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        lesson = make_lesson(photos, answers, BATCH, hardness)
        responses = v1(lesson.rgb, torch.bfloat16)
        with torch.autocast("cpu", torch.bfloat16):
            cells = network(responses)
        matches = (functional.normalize(cells.float(), dim=-1) * lesson.answers).sum(-1)
        cosine = (matches * lesson.weights).sum() / lesson.weights.sum()
        network.zero_grad()
        torch.autograd.backward(-cosine)
        muon.step()
        adam.step()
        cosines.append(cosine.item())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            print(
                f"step {step} of {steps}: cosine {sum(cosines) / len(cosines):.4f}", file=sys.stderr
            )
            cosines.clear()
            torch.save(
                (step, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new")
            )
            checkpoint.with_suffix(".new").replace(checkpoint)
    network.eval()
    return network
