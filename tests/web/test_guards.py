import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from programs import run


def status(site, method, path, **headers):
    connection = HTTPConnection(urlsplit(site.url).netloc)
    connection.request(method, path, headers=headers)
    return connection.getresponse().status


def test_only_its_own_host_and_origin_are_answered(site):
    own = site.url.rstrip("/")
    assert status(site, "GET", "/") == 200
    assert status(site, "POST", "/api/objects", Origin=own) == 200
    for origin in "http://shop.example", "null", f"{own}0", "http://localhost":
        assert status(site, "POST", "/api/objects", Origin=origin) == 403
    assert status(site, "POST", "/api/objects") == 403
    assert status(site, "GET", "/api/objects") == 404
    other = f"shop.example:{urlsplit(own).port}"
    assert status(site, "GET", "/", Host=other) == 403
    assert status(site, "POST", "/api/objects", Host=other, Origin=f"http://{other}") == 403
    assert status(site, "GET", "/../realtime.vmodel") == 404


def test_the_body_of_a_refused_request_is_not_taken_for_another(site):
    url = urlsplit(site.url)

    def head(origin, length):
        fields = f"Host: {url.netloc}\r\nOrigin: {origin}\r\nContent-Length: {length}"
        return f"POST /api/objects HTTP/1.1\r\n{fields}\r\n\r\n".encode()

    body = head(f"http://{url.netloc}", 0)
    with socket.create_connection(("127.0.0.1", url.port)) as connection:
        connection.sendall(head("http://shop.example", len(body)))
        replies = connection.recv(4096)
        with suppress(ConnectionError):
            connection.sendall(body)
            replies += connection.recv(4096)
    assert b" 403 " in replies
    assert b" 200 " not in replies


def test_a_port_in_use_is_an_error(site):
    with pytest.raises(subprocess.CalledProcessError):
        run("ventral", "web", "--no-open", "--port", urlsplit(site.url).port)
