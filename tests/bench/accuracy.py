"""Measures accuracy through the real server, and fails if a figure misses its bound.

To add a set, write a function from the data folder to figures, and name it in SETS.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import coil
import demo
from harness import Figure

SETS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "demo": demo.measure,
    "coil-100": coil.measure,
}


def describe(figure: Figure) -> str:
    bounds = [
        f"{words} {bound:g}"
        for words, bound in (("at least", figure.at_least), ("at most", figure.at_most))
        if bound is not None
    ]
    verdict = "ok" if figure.passes() else "FAILED"
    return f"{verdict:6}  {figure.name:56}  {figure.value:7.4g}  {', '.join(bounds)}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run accuracy", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds a folder for each set")
    parser.add_argument("sets", nargs="*", help=f"any of {', '.join(SETS)}; the default is all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")

    passed = True
    for name in arguments.sets or SETS:
        for figure in SETS[name](arguments.data.resolve()):
            print(describe(figure), flush=True)
            passed &= figure.passes()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
