import json
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

import ventral
from programs import BUILD, ROOT, run, server, started


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def broker(folder, port, *settings):
    config = folder / "mosquitto.conf"
    config.write_text("\n".join([f"listener {port} 127.0.0.1", "user root", *settings, ""]))
    command = [ROOT / "build/tools/mosquitto", "-c", config]
    with started(command, stderr=subprocess.STDOUT) as process:
        next(line for line in process.stdout if line.rstrip().endswith("running"))
        yield process


@contextmanager
def subscribed(port, *flags):
    """Gives each message's topic and payload."""
    command = ["stdbuf", "-oL", "mosquitto_sub", "-h", "127.0.0.1", "-p", str(port), "-t", "#"]
    with started([*command, "-d", "-q", "1", "-F", ">%t %p", *flags]) as process:
        next(line for line in process.stdout if line.startswith("Subscribed"))
        yield (line[1:].strip().split(" ", 1) for line in process.stdout if line[0] == ">")


def teach(address, source):
    client = ventral.Client(address)
    client.import_object(ventral.Client(source).export_object("vase"))
    return client


def test_events_of_cameras_and_streams_reach_the_broker(address, turn, tmp_path, port):
    flags = ["--mqtt", f"127.0.0.1:{port}", "--camera", f"door+1={turn}"]
    flags += ["--camera-intrinsics", "door+1=600,600,320,240"]
    with (
        broker(tmp_path, port, "allow_anonymous true"),
        subscribed(port) as messages,
        server(tmp_path / "gallery.db", *flags) as (own, process),
    ):
        assert next(messages) == ["ventral/status", "online"]
        client = teach(own, address)
        topic, payload = next(messages)
        event = json.loads(payload)
        assert topic == "ventral/cameras/door%2B1/events"
        assert (event["camera"], event["event"], event["label"]) == ("door+1", "appeared", "vase")

        client.update("vase", size_meters=0.3)
        lines = run("ventral", "--server", own, "watch", "--events", "--name", "a/#", turn)
        assert lines.split()[1:] == ["appeared", "vase", "#1"]
        streamed = (json.loads(p) for t, p in messages if t == "ventral/streams/a%2F%23/events")
        assert next(streamed)["size_meters"] == 0.3
        assert next(streamed)["interrupted"]
        assert client.watch("door+1").wait_for("vase", 60).placement.estimated
        process.kill()
        assert ["ventral/status", "offline"] in messages


def test_events_wait_for_a_broker_that_is_down_and_frames_do_not(address, scene, tmp_path, port):
    with server(tmp_path / "gallery.db", "--mqtt", f"127.0.0.1:{port}") as (own, process):
        client = teach(own, address)

        def show(times):
            for _ in range(times):
                results = list(client.stream([scene] * 2, lossless=True))
                assert results[1].events

        show(1)
        process.send_signal(signal.SIGSTOP)  # Until the test has subscribed.
        with (
            broker(tmp_path, port, "allow_anonymous true") as mosquitto,
            subscribed(port) as messages,
        ):
            process.send_signal(signal.SIGCONT)
            events = (json.loads(p) for topic, p in messages if topic.endswith("events"))
            assert [next(events)["event"] for _ in range(2)] == ["appeared", "left"]
            mosquitto.send_signal(signal.SIGSTOP)
            show(15)
            mosquitto.send_signal(signal.SIGCONT)
            assert any(event["stream"] == "16" and event["event"] == "left" for event in events)


def test_a_broker_can_need_tls_and_a_password(tmp_path, port):
    run("ventral-server", "credentials", tmp_path)
    (tmp_path / "users").write_text("robot:two words\n")
    subprocess.run([ROOT / "build/tools/mosquitto_passwd", "-U", tmp_path / "users"], check=True)
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbftwo words\r\n")
    ca = tmp_path / "tls.crt"
    settings = [f"certfile {ca}", f"keyfile {tmp_path}/tls.key", f"password_file {tmp_path}/users"]
    flags = ["--mqtt", f"127.0.0.1:{port}", "--mqtt-topic", "lab/1", "--mqtt-user", "robot"]
    flags += ["--mqtt-password-file", tmp_path / "password"]
    with (
        broker(tmp_path, port, *settings),
        subscribed(port, "--cafile", ca, "-u", "robot", "-P", "two words") as messages,
    ):
        command = [BUILD / "bin/ventral-server", "--gallery", tmp_path / "gallery.db", *flags]
        command += ["--listen", "127.0.0.1:0", "--mqtt-tls"]
        with started(command, stderr=subprocess.STDOUT) as distrusting:
            assert "being retried" in next(line for line in distrusting.stdout if "MQTT" in line)
        with server(tmp_path / "gallery.db", *flags, "--mqtt-ca", ca):
            assert next(messages) == ["lab/1/status", "online"]
