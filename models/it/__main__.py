"""Teaches IT from two pretrained networks, on a folder of everyday photos."""

import argparse
from pathlib import Path

import numpy as np
import torch

from .export import export
from .teachers import answers_for, read_photos
from .teaching import teach


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run teach", description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of square photos")
    parser.add_argument("out", type=Path, help="for the weights; a stopped run goes on from it")
    parser.add_argument("--effort", type=float, default=1, help="scales the number of steps")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # Sums, and so the weights, would depend on the number of cores.
    arguments.out.mkdir(parents=True, exist_ok=True)
    photos = read_photos(arguments.photos, np.random.default_rng(arguments.seed))
    kept = arguments.out / f"answers-{arguments.seed}.pt"
    if not kept.exists():
        torch.save(answers_for(photos), kept)
    answers = torch.load(kept)
    checkpoint = arguments.out / f"checkpoint-{arguments.seed}.pt"
    network = teach(photos, answers, arguments.effort, arguments.seed, checkpoint)
    export(network, photos, answers, arguments.out)


if __name__ == "__main__":
    main()
