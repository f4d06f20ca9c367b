import array
import itertools
import math
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import PIL.Image
import pytest
import rclpy
import yaml
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from ventral_ros import messages, node
from vision_msgs.msg import Detection2DArray, Detection3DArray

import ventral
from programs import ROOT, server, started

VIDEO = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ventral/cup.mp4")
SIZE = 640, 480
ENROLLED = 130  # Frames: the demo's 60%.
ADDRESS = "127.0.0.1:50051"  # The network is the test's own.


@pytest.fixture(scope="module")
def frames():
    command = ["ffmpeg", "-v", "fatal", "-i", VIDEO, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    each = 3 * math.prod(SIZE)
    return [pixels[start : start + each] for start in range(0, len(pixels), each)]


class Robot:
    """A camera's driver, and a listener to all that the node says."""

    def __init__(self):
        self.node = rclpy.create_node("robot")
        self.number = 0
        self.publishers = {
            topic: self.node.create_publisher(kind, topic, qos_profile_sensor_data)
            for topic, kind in {
                "image": Image,
                "image/compressed": CompressedImage,
                "depth": Image,
                "info": CameraInfo,
            }.items()
        }

    def listen(self, kind, topic):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, 100)
        return heard

    def show(self, rgb, depth=None):
        self.number += 1
        header = Header(frame_id="wrist_optical")
        header.stamp.sec, header.stamp.nanosec = divmod(10**12 + self.number * 40_000_000, 10**9)
        size = {"header": header, "width": SIZE[0], "height": SIZE[1]}
        raw = Image(**size, encoding="rgb8", step=3 * SIZE[0], data=array.array("B", rgb))
        self.publishers["image"].publish(raw)
        PIL.Image.frombytes("RGB", SIZE, rgb).save(jpeg := BytesIO(), "JPEG", quality=92)
        self.publishers["image/compressed"].publish(
            CompressedImage(header=header, format="jpeg", data=array.array("B", jpeg.getvalue()))
        )
        lens = [600.0, 0.0, 319.5, 0.0, 600.0, 239.5, 0.0, 0.0, 1.0]
        self.publishers["info"].publish(CameraInfo(**size, k=lens, d=[0.0] * 5))
        if depth is not None:
            data = array.array("B", depth.to_bytes(2, "little") * math.prod(SIZE))
            self.publishers["depth"].publish(Image(**size, encoding="16UC1", data=data))
        end = time.monotonic() + 0.04
        while (left := end - time.monotonic()) > 0:
            rclpy.spin_once(self.node, timeout_sec=left)

    def play(self, frames, until, depth=None):
        for rgb in itertools.cycle(frames + frames[::-1]):
            if until():
                return
            self.show(rgb, depth)

    def call(self, kind, name, request, frames):
        service = self.node.create_client(kind, name)
        self.play(frames, service.service_is_ready)
        reply = service.call_async(request)
        self.play(frames, reply.done)
        return reply.result()


@pytest.fixture
def robot():
    rclpy.init()
    yield Robot()
    rclpy.shutdown()


@contextmanager
def running(**parameters):
    command = [sys.executable, "-m", "ventral_ros.node", "--ros-args"]
    command += ["--params-file", ROOT / "client/ros/config/ventral.yaml"]
    for name, value in parameters.items():
        command += ["-p", f"{name}:={value}"]
    with started(command) as process:
        yield
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0


@pytest.fixture(scope="module")
def gallery(tmp_path_factory, frames):
    path = tmp_path_factory.mktemp("ros") / "gallery.db"
    with server(path) as (address, _):
        ventral.Client(address).enroll("a cup", VIDEO, max_views=18)
    return path


def test_it_enrolls_from_its_topic_and_finds_the_object_in_the_rest(robot, frames, tmp_path):
    found = robot.listen(Detection2DArray, "ventral/detections")
    with server(tmp_path / "gallery.db", listen=ADDRESS), running(image_topic="image/compressed"):
        seen = frames[:ENROLLED]
        robot.play(seen, lambda: found)
        assert not found[0].detections
        assert (
            "enroll_label" in robot.call(Trigger, "ventral/enroll", Trigger.Request(), seen).message
        )
        label = Parameter("enroll_label", value="cup").to_parameter_msg()
        request = SetParameters.Request(parameters=[label])
        robot.call(SetParameters, "ventral/set_parameters", request, seen)
        reply = robot.call(Trigger, "ventral/enroll", Trigger.Request(), seen)
        assert reply.success, reply.message

        found.clear()
        robot.play(frames[ENROLLED:], lambda: len(found) > 60)
        labels = [[d.results[0].hypothesis.class_id for d in array.detections] for array in found]
        assert labels.count(["cup"]) > 0.8 * len(found)
        assert {array.header.frame_id for array in found} == {"wrist_optical"}


def test_depth_gives_positions_and_frames_under_the_images_header(robot, frames, gallery):
    flat = robot.listen(Detection2DArray, "ventral/detections")
    placed = robot.listen(Detection3DArray, "ventral/detections_3d")
    transforms = robot.listen(TFMessage, "/tf")
    drawn = robot.listen(Image, "ventral/annotated")

    def together():
        for tf in transforms:
            same = [
                [m for m in heard if m.header == tf.transforms[0].header]
                for heard in (flat, placed, drawn)
            ]
            if all(same):
                return tf.transforms[0], *(m[0] for m in same)

    with server(gallery, listen=ADDRESS), running(depth_topic="depth", camera_info_topic="info"):
        robot.play(frames, together, depth=800)
        transform, in_picture, in_space, picture = together()
        assert transform.header.frame_id == "wrist_optical"
        assert transform.header.stamp.nanosec % 40_000_000 == 0
        assert transform.child_frame_id == "ventral/a_cup"
        center = in_picture.detections[0].bbox.center.position
        position = in_space.detections[0].bbox.center.position
        expected = (center.x - 320) / 750, (center.y - 240) / 750, 0.8
        assert (position.x, position.y, position.z) == pytest.approx(expected, abs=0.02)
        assert transform.transform.translation.x == position.x
        assert (picture.width, picture.encoding, len(picture.data)) == (640, "rgb8", len(frames[0]))

        # When the depth stops, objects are still found, but nowhere.
        robot.play(frames, lambda: flat[-1].detections and not placed[-1].detections)


def test_it_outlives_its_server_and_publishes_nothing_stale(robot, frames, gallery):
    found = robot.listen(Detection2DArray, "ventral/detections")

    def number(array):
        return (array.header.stamp.sec * 10**9 + array.header.stamp.nanosec - 10**12) // 40_000_000

    with running(max_age=2.0):
        for _ in range(2):
            with server(gallery, listen=ADDRESS) as (_, process):
                start = robot.number
                robot.play(frames, lambda at=start: found and number(found[-1]) > at)
                process.send_signal(signal.SIGSTOP)
                frozen = robot.number
                robot.play(frames, lambda at=frozen: robot.number > at + 100)
                process.send_signal(signal.SIGCONT)
                robot.play(frames, lambda at=frozen: number(found[-1]) > at + 100)
                assert not [a for a in found if frozen < number(a) < frozen + 45]


def test_a_rotation_turns_the_frames_axes_to_the_objects():
    def turn(q, v):
        w, x, y, z = q
        t = [2 * (y * v[2] - z * v[1]), 2 * (z * v[0] - x * v[2]), 2 * (x * v[1] - y * v[0])]
        cross = [y * t[2] - z * t[1], z * t[0] - x * t[2], x * t[1] - y * t[0]]
        return [a + w * b + c for a, b, c in zip(v, t, cross, strict=True)]

    chance = random.Random(1)
    for parts in [[0, 1, 0, 0], *([chance.gauss(0, 1) for _ in range(4)] for _ in range(50))]:
        q = [part / math.hypot(*parts) for part in parts]
        made = messages._rotation([turn(q, axis) for axis in ([1, 0, 0], [0, 1, 0], [0, 0, 1])])
        dot = sum(a * b for a, b in zip(q, (made.w, made.x, made.y, made.z), strict=True))
        assert abs(dot) == pytest.approx(1)


def test_the_parameter_file_holds_the_defaults():
    given = yaml.safe_load((ROOT / "client/ros/config/ventral.yaml").read_text())
    assert given["/**"]["ros__parameters"].items() <= node._DEFAULTS.items()
