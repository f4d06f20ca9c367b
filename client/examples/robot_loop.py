"""Teaches a server an object, and then steers toward it. Needs opencv-python for the camera.

usage: robot_loop.py SERVER LABEL TURN_VIDEO CAMERA_OR_VIDEO
"""

import sys
from collections.abc import Iterator

import cv2

import ventral


def frames(source: str) -> Iterator[ventral.Frame]:
    camera = cv2.VideoCapture(int(source)) if source.isdigit() else cv2.VideoCapture(source)
    while (taken := camera.read())[0]:
        yield ventral.Frame(taken[1], color="bgr")


server, label, turn_video, source = sys.argv[1:]
with ventral.Client(server) as client:
    client.enroll(label, turn_video)
    for result in client.stream(frames(source), labels=[label]):
        # A remembered box is only where the object was.
        seen = [found for found in result.detections if found.observed]
        print(f"steer {2 * seen[0].box.center[0] / result.width - 1:.2f}" if seen else "wait")
