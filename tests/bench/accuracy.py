"""Measures accuracy with the real programs, and fails if a figure misses its bound.

To add a set, write a function from the data folder to figures, and name it in SETS.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import appearing
import coil
import counter_examples
import demo
import desk
import grocery
import handheld
import real_places
import tracking
import turntable
import walkaround
from harness import Figure

SETS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "turntable": turntable.measure,  # The longest goes first.
    "belongings": real_places.measure_belongings,
    "snapshots": real_places.measure_snapshots,
    "walkaround": walkaround.measure_unaided,
    "walkaround-boxes": walkaround.measure_with_boxes,
    "drinks": real_places.measure_drinks,
    "table-top": real_places.measure_table_top,
    "covers": real_places.measure_covers,
    "coil-100": coil.measure,
    "desk": desk.measure,
    "grocery": grocery.measure,
    "counter-examples": counter_examples.measure,
    "handheld": handheld.measure,
    "demo": demo.measure,
    "tracking": tracking.measure,
    "appearing": appearing.measure,
    "turntable-boxes": turntable.measure_with_true_boxes,
}
USUAL_SETS = [name for name in SETS if name != "turntable-boxes"]  # That one has no bound.


def describe(figure: Figure) -> str:
    bounds = [
        f"{words} {bound:g}"
        for words, bound in (("at least", figure.at_least), ("at most", figure.at_most))
        if bound is not None
    ]
    verdict = "ok" if figure.passes() else "FAILED"
    return f"{verdict:6}  {figure.name:56}  {figure.value:7.4g}  {', '.join(bounds)}"


def measure(name: str, data: Path) -> list[Figure]:
    """A program that fails has named its cause, and costs only its own set."""
    try:
        return list(SETS[name](data))
    except subprocess.CalledProcessError as error:
        return [Figure(f"{name}: exit status of {error.cmd[0].name}", error.returncode, at_most=0)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run accuracy", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds a folder for each set")
    parser.add_argument(
        "sets", nargs="*", help=f"any of {', '.join(SETS)}; the default is all but the last"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")

    passed = True
    # Side by side, because reading the input uses one core.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        data = arguments.data.resolve()
        for figures in pool.map(lambda name: measure(name, data), arguments.sets or USUAL_SETS):
            for figure in figures:
                print(describe(figure), flush=True)
                passed &= figure.passes()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
