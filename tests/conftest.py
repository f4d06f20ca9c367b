import pytest

from programs import generate


@pytest.fixture(scope="session")
def turn(tmp_path_factory):
    return generate("turn", tmp_path_factory.mktemp("media") / "turn.mp4", 1, 120)
