import asyncio
import inspect

import pytest

import ventral
from programs import generate, server


class AwaitedStream:
    """Each call has a loop of its own, so that any thread can make it."""

    def __init__(self, stream):
        self.stream = stream

    def __getattr__(self, name):
        member = getattr(self.stream, name)
        if not inspect.iscoroutinefunction(member):
            return member
        return lambda *arguments, **keywords: asyncio.run(member(*arguments, **keywords))

    def __iter__(self):
        async def step():
            return await anext(self.stream, None)

        return iter(lambda: asyncio.run(step()), None)


class Awaited:
    """An AsyncClient behind Client's interface, so that each test runs on both."""

    def __init__(self, *arguments, **keywords):
        self.runner = asyncio.Runner()
        self.client = ventral.AsyncClient(*arguments, **keywords)

    def __getattr__(self, name):
        async def step(items):
            return await anext(items, None)

        def call(*arguments, **keywords):
            started = getattr(self.client, name)(*arguments, **keywords)
            if isinstance(started, ventral.AsyncStream | ventral.AsyncCameraWatch):
                return AwaitedStream(started)
            if inspect.isasyncgen(started):
                return iter(lambda: self.runner.run(step(started)), None)
            return self.runner.run(started)

        return call


@pytest.fixture(scope="session")
def address(tmp_path_factory, turn):
    with server(tmp_path_factory.mktemp("server") / "gallery.db") as (address, _):
        ventral.Client(address).enroll("vase", turn, max_views=12)
        yield address


@pytest.fixture(params=[ventral.Client, Awaited])
def connect(request):
    return request.param


@pytest.fixture
def client(connect, address):
    client = connect(address)
    yield client
    client.close()


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    return generate("scene", tmp_path_factory.mktemp("scene") / "vase.png", 1)
