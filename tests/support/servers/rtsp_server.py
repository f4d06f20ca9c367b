"""Serves a JPEG as live H.264 at rtsp://robot:PASSWORD@127.0.0.1:PORT/live, and prints the port.

SIGUSR1 makes it cut every frame in half, and SIGUSR2 ends that. With a certificate it is rtsps://.

usage: rtsp_server.py JPEG PORT PASSWORD CLOCK_RATE CERTIFICATE_AND_KEY_OR_EMPTY
"""

import signal
import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import Gio, GLib, Gst, GstRtspServer  # noqa: E402

picture, port, password, clock_rate, certificate = sys.argv[1:]
damaging = False


def set_damaging(value):
    global damaging
    damaging = value
    return GLib.SOURCE_CONTINUE


def restamp(_pad, probe):
    frame = probe.get_buffer()
    frame.pts = int(frame.pts * float(clock_rate))
    return Gst.PadProbeReturn.OK


def damage(pad, probe):
    if not damaging:
        return Gst.PadProbeReturn.OK
    frame = probe.get_buffer()
    kept = Gst.BufferCopyFlags.MEMORY | Gst.BufferCopyFlags.FLAGS
    half = frame.copy_region(kept, 0, frame.get_size() // 2)
    half.pts = frame.pts
    pad.get_peer().chain(half)
    return Gst.PadProbeReturn.DROP


def add_probes(_factory, media):
    encoder = media.get_element().get_by_name("encoder")
    encoder.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, restamp)
    encoder.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, damage)


GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, set_damaging, True)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR2, set_damaging, False)
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.connect("media-configure", add_probes)
# No config-interval: it puts SPS and PPS before each slice of a key frame, and FFmpeg then takes
# the slices for frames of their own.
factory.set_launch(
    f'( filesrc location="{picture}" ! jpegdec ! imagefreeze is-live=true'
    " ! video/x-raw,framerate=10/1 ! videoconvert"
    " ! x264enc name=encoder tune=zerolatency speed-preset=ultrafast key-int-max=10"
    " ! rtph264pay name=pay0 )"
)
permissions = GstRtspServer.RTSPPermissions()
for action in ("access", "construct"):
    permissions.add_permission_for_role("user", f"media.factory.{action}", True)
factory.set_permissions(permissions)
token = GstRtspServer.RTSPToken()
token.set_string("media.factory.role", "user")
auth = GstRtspServer.RTSPAuth()
auth.add_basic(GstRtspServer.RTSPAuth.make_basic("robot", password), token)
if certificate:
    auth.set_tls_certificate(Gio.TlsCertificate.new_from_file(certificate))

server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/live", factory)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
