import time

import ventral


def eventually(call, seconds=60):
    """Repeats a call while its server is unavailable."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call()
        except ventral.Unavailable:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
