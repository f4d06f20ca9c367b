"""Asks for a password over RTSP or HTTP on loopback, and answers whoever gives one with a file.

It prints its port, and then every line that it is sent. A connection stays open after the answer.

usage: scripted_camera.py ANSWER [CERTIFICATE_AND_KEY]
"""

import contextlib
import pathlib
import socketserver
import ssl
import sys

answer = pathlib.Path(sys.argv[1]).read_bytes()
tls = None
if sys.argv[2:]:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(sys.argv[2])


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            link = tls.wrap_socket(self.request, server_side=True) if tls else self.request
            request = b""
            for line in link.makefile("rb"):
                print(line.decode().strip(), flush=True)
                request += line
                if line == b"\r\n":
                    link.sendall(answer if b"Authorization:" in request else challenge(request))
                    request = b""


def challenge(request):
    protocol = request.split()[2]
    return protocol + b' 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n'


server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
print(server.server_address[1], flush=True)
server.serve_forever()
