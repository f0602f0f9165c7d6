"""Only those who have the printed address can use the preview."""

import os
import stat
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import Queue

import pytest
from preview_tab import JSON, request

from formspec_anim.preview.secret import PortSecret, opened_in_browser

CALLS = "sync", "download", "library", "edit", "new", "play", "ask"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, form):
    form.write_text("size[2,2]")
    for name in "XDG_CACHE_HOME", "LOCALAPPDATA":
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    return tmp_path / "cache/formspec-anim"


def test_nothing_is_served_without_the_secret(serve, form):
    server = serve(form)
    asked = [("GET", "/"), ("GET", "/events"), *(("POST", f"/{name}") for name in CALLS)]
    for secret in "", "/", "/" + "0" * 32, f"/{server.secret.text[:-1]}":
        for method, path in asked:
            headers = JSON | {"Origin": server.origin}
            response, body = request(server, method, path, None, headers, secret)
            assert response.status == 403
            assert server.secret.text.encode() not in body
    _, body = request(server, "GET", "/", None, {"Host": "example.com"}, "")
    assert server.secret.text.encode() not in body
    assert request(server, "GET", "/")[0].status == 200


def test_a_port_keeps_its_secret_for_a_day_in_a_private_file(cache):
    first = PortSecret(1).text
    assert PortSecret(1).text == first != PortSecret(2).text
    file = cache / "preview-1.secret"
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    os.utime(file, (0, 0))
    assert PortSecret(1).text != first
    file.write_text("")
    assert len(PortSecret(1).text) == 32


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the address is given as it is")
def test_the_secret_is_not_on_the_browsers_command_line(monkeypatch):
    monkeypatch.setattr("webbrowser.open", (opened := Queue()).put)
    with opened_in_browser("http://127.0.0.1:1/hush/"):
        file = Path(opened.get(timeout=30).removeprefix("file://"))
        assert "hush" not in str(file)
        assert "url=http://127.0.0.1:1/hush/" in file.read_text()
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert not file.exists()


def test_a_tab_does_not_tell_the_secret_to_the_next_program_on_its_port(visit):
    from browsing import eventually, expect

    heard = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_response(200)
            self.end_headers()

        def do_POST(self):
            self.do_GET()

    page = visit("size[2,2]")
    address = page.server.socket.getsockname()
    page.server.shutdown()
    page.server.server_close()
    expect(page.locator("#link")).to_have_text("The preview has stopped")
    with HTTPServer(address, Other) as other:
        threading.Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        page.keyboard.press("p")
        eventually(page, lambda: len(heard) > 1, True)
        other.shutdown()
    assert page.server.secret.text not in "".join(heard)
