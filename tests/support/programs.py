"""Ventral's programs, for the tests that are written in Python."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VENTRAL_BUILD", ROOT / "build"))


def run(program, *arguments):
    command = [BUILD / "bin" / program, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def generate(kind, path, *numbers):
    """Writes a "turn" of a solid in so many frames, or a "scene" of several."""
    run("../tests/bin/ventral-test-media", kind, path, *numbers)
    return path


@contextmanager
def started(command, **options):
    """Kills it in the end, as Popen alone would wait for it past a test's deadline."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(program, *arguments):
    """Gives the address that ends the program's first line, and the process."""
    with started([BUILD / "bin" / program, *map(str, arguments)]) as process:
        yield process.stdout.readline().split()[-1], process


def server(gallery, *flags, listen="127.0.0.1:0"):
    return serving("ventral-server", "--gallery", gallery, "--listen", listen, *flags)
