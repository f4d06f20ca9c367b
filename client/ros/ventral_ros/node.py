"""Publishes what a Ventral server finds in an image topic. docs/ros.md lists the topics."""

import time
from contextlib import suppress
from typing import Any

import rclpy
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray, Detection3DArray

import ventral

from . import messages
from .link import Link
from .pairing import Pairing

_DEFAULTS = {
    "server": "",
    "ca": "",
    "token_file": "",
    "image_topic": "image",
    "camera_info_topic": "",
    "depth_topic": "",
    "rectified": False,
    "threshold": 0.0,
    "min_size": 0,
    "labels": [""],
    "estimates": False,
    "depth_tolerance": 0.02,
    "max_age": 1.0,
    "tf_prefix": "ventral/",
    "enroll_label": "",
    "enroll_seconds": 8.0,
}
# Sensor data, of which only the newest message waits.
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_MOST_ENROLLED_FRAMES = 240
_MOST_ENROLL_SECONDS = 60


class VentralNode(Node):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__("ventral", **options)
        for name, default in _DEFAULTS.items():
            self.declare_parameter(name, default)
        get = self._get
        self._client = ventral.Client(get("server"), ca=get("ca"), token_file=get("token_file"))
        self._intrinsics: ventral.Intrinsics | None = None
        self._recording: list[bytes] | None = None
        self._found = self.create_publisher(Detection2DArray, "~/detections", 1)
        self._placed = self.create_publisher(Detection3DArray, "~/detections_3d", 1)
        self._annotated = self.create_publisher(Image, "~/annotated", 1)
        self._tf = self.create_publisher(TFMessage, "/tf", 100)
        self._subscribe()
        # Apart, as frames must go on while it waits.
        self.create_service(
            Trigger, "~/enroll", self._enroll, callback_group=MutuallyExclusiveCallbackGroup()
        )
        self._link = Link(self._open_stream, get("max_age"), self._publish, self._warn)

    def destroy_node(self) -> None:
        self._link.close()
        self._client.close()
        super().destroy_node()

    def _get(self, name: str) -> Any:
        return self.get_parameter(name).value

    def _warn(self, text: str) -> None:
        self.get_logger().warning(text, throttle_duration_sec=5)

    def _subscribe(self) -> None:
        topic, info, depth = map(self._get, ("image_topic", "camera_info_topic", "depth_topic"))
        if depth and not info:
            raise ventral.InvalidInput("depth_topic needs camera_info_topic")
        kind = CompressedImage if topic.endswith("/compressed") else Image
        if depth:
            pairing = Pairing(self._get("depth_tolerance"), self._send)
            self.create_subscription(kind, topic, pairing.add_image, _NEWEST)
            self.create_subscription(Image, depth, pairing.add_depth, qos_profile_sensor_data)
            self.create_timer(0.05, pairing.poll)
        else:
            self.create_subscription(kind, topic, lambda image: self._send(image, None), _NEWEST)
        if info:
            self.create_subscription(CameraInfo, info, self._calibrate, _NEWEST)

    def _open_stream(self) -> ventral.Stream:
        return self._client.open_stream(
            color="bgr",  # For 8UC3, as cv_bridge means it.
            threshold=self._get("threshold") or None,
            min_size=self._get("min_size") or None,
            labels=[label for label in self._get("labels") if label],
            name=self.get_name(),
        )

    def _calibrate(self, info: Any) -> None:
        intrinsics = ventral.Intrinsics.from_camera_info(info, rectified=self._get("rectified"))
        self._intrinsics = intrinsics if intrinsics.fx else None
        if not self._intrinsics:
            self._warn("the camera is not calibrated, so there are no positions")

    def _send(self, image: Any, depth: Any) -> None:
        intrinsics = self._intrinsics
        frame = ventral.Frame(image, depth=depth if intrinsics else None, intrinsics=intrinsics)
        wanted = self._recording is not None or self._annotated.get_subscription_count() > 0
        self._link.send(image.header, frame, include_frame=wanted)

    def _publish(self, header: Any, result: ventral.Result) -> None:
        observed = [found for found in result.detections if found.observed]
        self._found.publish(messages.to_2d(header, observed))
        placed = [
            (found, found.placement)
            for found in observed
            if found.placement and (self._get("estimates") or not found.placement.estimated)
        ]
        if self._get("camera_info_topic"):
            self._placed.publish(messages.to_3d(header, placed))
        if placed and header.frame_id:
            self._tf.publish(messages.to_transforms(header, placed, self._get("tf_prefix")))
        if result.jpeg and (recording := self._recording) is not None:
            recording.append(result.jpeg)
        if result.jpeg and self._annotated.get_subscription_count() > 0:
            self._annotated.publish(messages.to_annotated(header, result))

    def _record(self, seconds: float) -> list[bytes]:
        if not 1 <= seconds <= _MOST_ENROLL_SECONDS:
            raise ventral.InvalidInput(f"enroll_seconds must be from 1 to {_MOST_ENROLL_SECONDS}")
        frames: list[bytes] = []
        self._recording = frames
        time.sleep(seconds)
        self._recording = None
        if not frames:
            raise ventral.Unavailable("no frame was searched: check the topic and the server")
        return frames[:: len(frames) // _MOST_ENROLLED_FRAMES + 1]

    def _enroll(self, _: Any, response: Any) -> Any:
        label = self._get("enroll_label")
        try:
            if not label:
                raise ventral.InvalidInput("set the parameter enroll_label first")
            frames = self._record(self._get("enroll_seconds"))
            done = self._client.enroll(label, *frames, as_video=True)
            assert done.receipt and done.report
            words = [f"{label!r} has {done.receipt.views_total} views.", *done.report.advice]
            response.success, response.message = True, " ".join(words)
        except ventral.Error as error:
            response.success, response.message = False, str(error)
        return response


def main() -> None:
    rclpy.init()
    node = VentralNode()
    try:
        with suppress(KeyboardInterrupt, ExternalShutdownException):
            rclpy.spin(node, MultiThreadedExecutor(2))
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
