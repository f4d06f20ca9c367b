import os
import re
import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from programs import ROOT, run, serving


def status(site, method, path, **headers):
    connection = HTTPConnection(urlsplit(site.url).netloc)
    headers = {"Authorization": f"Bearer {site.secret}"} | headers
    connection.request(method, path, headers={name: text for name, text in headers.items() if text})
    return connection.getresponse().status


def test_only_its_own_host_and_origin_are_answered(site):
    own = site.origin
    assert status(site, "GET", "/") == 200
    assert status(site, "POST", "/api/objects", Origin=own) == 200
    for origin in "http://shop.example", "null", f"{own}0", "http://127.0.0.1":
        assert status(site, "POST", "/api/objects", Origin=origin) == 403
    assert status(site, "POST", "/api/objects") == 403
    assert status(site, "GET", "/api/objects") == 404
    other = f"shop.example:{urlsplit(own).port}"
    assert status(site, "GET", "/", Host=other) == 403
    assert status(site, "POST", "/api/objects", Host=other, Origin=f"http://{other}") == 403
    assert status(site, "GET", "/../realtime.vmodel") == 404


def test_every_route_needs_the_secret(site):
    sources = "".join(path.read_text() for path in (ROOT / "client/web").rglob("*.cc"))
    routes = re.findall(r'"(/api/\w+)"', sources)
    assert "/api/delete" in routes
    right = f"Bearer {site.secret}"
    for route in [*routes, f"/api/objects?secret={site.secret}"]:
        for wrong in None, "Bearer", right[:-1], right[:-1] + "x", right + "0":
            assert status(site, "POST", route, Origin=site.origin, Authorization=wrong) == 401
    assert status(site, "GET", "/", Authorization=None) == 200


def test_the_page_asks_for_its_secret_and_keeps_it_over_a_reload(site, visit, shoot):
    page = visit(camera="absent", url=site.origin)
    expect(page.get_by_role("heading", name="This page needs its secret")).to_be_visible()
    shoot(page, "locked")
    page.goto(site.url)
    expect(page.locator("#server")).to_have_text("0 objects")
    assert site.secret not in page.url
    page.reload()
    expect(page.locator("#server")).to_have_text("0 objects")
    expect(page.locator("#locked")).to_be_hidden()
    assert page.context.cookies() == []


def test_the_browser_gets_a_new_secret_from_a_private_file(site, visit, tmp_path, monkeypatch):
    opener, arguments = tmp_path / "xdg-open", tmp_path / "arguments"
    os.mkfifo(arguments)
    opener.write_text(f'#!/bin/sh\nprintf %s "$*" >{arguments}\n')
    opener.chmod(0o700)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        patch.setenv("TMPDIR", str(tmp_path))
        patch.setenv("DISPLAY", "unused")
        with serving("ventral", "--server", site.address, "web", "--port", "0") as (url, _):
            patch.undo()
            origin, secret = url.split("/?secret=")
            redirect = Path(arguments.read_text())
            assert secret != site.secret
            assert secret not in str(redirect)
            assert redirect.stat().st_mode & 0o077 == 0
            site.origin = origin
            page = visit(camera="absent", url=redirect.as_uri())
            expect(page.locator("#server")).to_have_text("0 objects")
            assert not redirect.exists()


def test_the_body_of_a_refused_request_is_not_taken_for_another(site):
    url = urlsplit(site.url)

    def head(origin, length):
        fields = f"Host: {url.netloc}\r\nOrigin: {origin}\r\nContent-Length: {length}"
        fields += f"\r\nAuthorization: Bearer {site.secret}"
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
