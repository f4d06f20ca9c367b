"""Servers that die, freeze, stop and move."""

import signal
import socket
import socketserver
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest

import ventral
from programs import run, server
from waiting import eventually

BOX = (220, 200, 200, 210)


def die_during_the_next_call(process):
    process.send_signal(signal.SIGSTOP)
    threading.Timer(0.3, process.kill).start()


@pytest.mark.timeout(120)
def test_enrolling_fails_if_the_server_dies_before_any_progress(connect, tmp_path):
    with server(tmp_path / "gallery.db") as (address, process):
        client = connect(address)
        client.info()
        die_during_the_next_call(process)
        with pytest.raises(ventral.Unavailable):
            client.enroll("vase", b"small enough to be sent at once")


def test_enrolling_goes_to_another_replica_if_one_dies_before_any_progress(scene, tmp_path):
    with server(tmp_path / "a.db") as (one, process), server(tmp_path / "b.db") as (other, _):
        ventral.Client(other).enroll("mark", scene, box=BOX)
        client = ventral.Client([one, other])
        while [client.info().objects for _ in range(2)] != [0, 1]:
            client.info()  # Until it is the first one's turn.
        die_during_the_next_call(process)
        assert client.enroll("vase", scene, box=BOX).receipt.views_added == 1


def test_a_frozen_server_is_noticed_well_within_a_minute(scene, tmp_path):
    with server(tmp_path / "gallery.db") as (address, process):
        client = ventral.Client(address)
        client.info()
        process.send_signal(signal.SIGSTOP)
        start = time.monotonic()
        with pytest.raises(ventral.Unavailable):
            next(client.stream([scene]))
        assert time.monotonic() - start < 45


def test_a_call_that_a_stopping_server_turns_away_is_repeated(connect):
    """A real server cancels only in a moment of its shutdown that a test cannot aim at."""
    calls = []

    def cancel_the_first(_request, context):
        calls.append(context)
        if len(calls) == 1:
            context.abort(grpc.StatusCode.CANCELLED, "Cancelling all calls")
        return b""

    handler = grpc.unary_unary_rpc_method_handler(cancel_the_first)
    methods = {"ListObjects": handler, "DeleteObject": handler}
    stopping = grpc.server(
        ThreadPoolExecutor(1),
        [grpc.method_handlers_generic_handler("ventral.v1.GalleryService", methods)],
    )
    client = connect(f"127.0.0.1:{stopping.add_insecure_port('127.0.0.1:0')}")
    stopping.start()
    assert client.objects() == []
    calls.clear()
    client.remove("vase")
    assert len(calls) == 2
    stopping.stop(None)


def test_a_local_name_is_the_systems_to_look_up_and_may_move(connect, tmp_path, monkeypatch):
    def look_up(host):
        """In place of the system's mDNS, which would ask the network."""
        if host not in hosts:
            raise socket.gaierror
        return host, [], [hosts[host]]

    hosts = {}
    monkeypatch.setattr(socket, "gethostbyname_ex", look_up)
    run("ventral-server", "credentials", tmp_path, "--host", "robot.local")
    gallery, flags = tmp_path / "gallery.db", ["--config", tmp_path / "server.toml"]
    with server(gallery, *flags) as (address, _):
        port = address.split(":")[1]
        client = connect(
            f"robot.local:{port}", ca=tmp_path / "tls.crt", token_file=tmp_path / "manage.token"
        )
        with pytest.raises(ventral.Unavailable, match=r"robot\.local"):
            client.info()
        hosts["robot.local"] = "127.0.0.1"
        assert client.objects() == []
    hosts["robot.local"] = "127.0.0.2"
    with server(gallery, *flags, listen=f"127.0.0.2:{port}"):
        assert eventually(client.objects) == []


@contextmanager
def name_server():
    """Answers each question for an IPv4 address with its `answer`, on loopback."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query, sender = self.request
            question = query[12 : query.index(b"\0", 12) + 5]
            is_for_ipv4 = question.endswith(b"\0\1\0\1")
            head = query[:2] + struct.pack(">5H", 0x8180, 1, is_for_ipv4, 0, 0)
            record = struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(names.answer)
            sender.sendto(head + question + record * is_for_ipv4, self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as names:
        threading.Thread(target=names.serve_forever).start()
        try:
            yield names
        finally:
            names.shutdown()


def test_a_name_is_followed_through_a_quick_rollout(tmp_path):
    with name_server() as names, server(tmp_path / "old.db") as (address, old):
        port = address.split(":")[1]
        names.answer = "127.0.0.1"
        client = ventral.Client(f"dns://127.0.0.1:{names.server_address[1]}/ventral.test.:{port}")
        client.info()
        with server(tmp_path / "new.db", listen=f"127.0.0.2:{port}"):
            names.answer = "127.0.0.2"
            old.kill()
            old.wait()
            assert eventually(client.objects, seconds=15) == []
