"""Teaches IT to give the teachers' answers, and goes on from its checkpoint if there is one."""

import sys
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
COOLING_SHARE = 0.45  # Of the steps. The rate is constant before it, so a run can be extended.
CHECKPOINT_STEPS = 250


def teach(photos: Tensor, answers: Tensor, steps: int, seed: int, checkpoint: Path) -> It:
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
    for step in range(done + 1, steps + 1):
        torch.manual_seed(seed * 1_000_003 + step)
        pace = min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOLING_SHARE * steps))
        muon.param_groups[0]["lr"] = MUON_RATE * pace
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        lesson = make_lesson(photos, answers, BATCH)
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
