"""HTTP on loopback: the page's own files, its requests, and a stream that tells it of changes."""

import errno
import json
import os
import re
import socket
import socketserver
import struct
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.change.saving import ConflictError
from formspec_anim.preview.message import BadRequestError, Json, NotListedError, checked
from formspec_anim.preview.secret import PortSecret
from formspec_anim.preview.workspace import Workspace

HOST = "127.0.0.1"
# Tried first, so that an open tab finds the next preview, and keeps its colour scheme.
USUAL_PORT = 30080

# Any port, because a tunnel may have another at its far end. A rebound domain has another name.
_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.ASCII)
_LONGEST_REQUEST = 2**20
_HEARTBEAT = 15  # seconds; writing is the only way to learn that a tab has gone
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATUS = {
    BadRequestError: HTTPStatus.BAD_REQUEST,
    NotListedError: HTTPStatus.NOT_FOUND,
    ConflictError: HTTPStatus.CONFLICT,
}
_WRITING = ("/edit", "/library", "/new", "/play", "/upgrade")
_Answer = tuple[Sequence[bytes], Sequence[str]]  # the body, and notes for the user


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, root: Path, given: Mapping[str, Any], port: int | None = None) -> None:
        files = data_path("assets", "preview").iterdir()
        self.assets = {f"/{file.name}": file for file in files if file.suffix in _TYPES}
        self.assets["/"] = self.assets.pop("/index.html")
        self.workspace = Workspace(root, given)
        super().__init__((HOST, 0), _Handler, bind_and_activate=False)
        try:
            self._listen([USUAL_PORT, 0] if port is None else [port])
        except FormspecError:
            super().server_close()
            self.workspace.close()
            raise
        self.secret = PortSecret(self.socket.getsockname()[1])

    def _listen(self, ports: list[int]) -> None:
        # The connections of the last preview linger for a minute, and must not hold the port.
        # Windows allows that anyway, and there this option would take a port that is in use.
        if os.name != "nt":
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        for port in ports:
            try:
                self.socket.bind((HOST, port))
                return self.server_activate()
            except OSError as error:
                busy = error.errno == errno.EADDRINUSE
                fault = "is in use" if busy else f"cannot be used ({error.strerror})"
        raise FormspecError(
            f"port {port} {fault}; give another with --port, or leave that out for a free one"
        )

    @property
    def origin(self) -> str:
        return f"http://{HOST}:{self.socket.getsockname()[1]}"

    @property
    def url(self) -> str:
        """The secret is in the path. A cookie would also go to every other port of this host."""
        return f"{self.origin}/{self.secret.text}/"

    def server_close(self) -> None:
        self.secret.keep()
        super().server_close()
        self.workspace.close()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"  # one connection for all frames
    disable_nagle_algorithm = True

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the tab was closed
            self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def end_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def do_GET(self) -> None:
        if not self._admitted():
            return
        if self.path.startswith("/proof?"):
            proof = self.server.secret.proof(self.path.partition("?")[2])
            self._send(HTTPStatus.OK, "application/octet-stream", [proof])
        elif (path := self._path_after_secret()) is None:
            return
        elif path == "/events":
            self._stream()
        elif file := self.server.assets.get(path):
            self._send(HTTPStatus.OK, _TYPES[file.suffix], [file.read_bytes()])
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        if not self._admitted() or (path := self._path_after_secret()) is None:
            return
        if (call := _CALLS.get(path)) is None:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
            return
        if path in _WRITING and "Origin" not in self.headers:  # a browser always sends it
            self._refuse(HTTPStatus.FORBIDDEN, "the preview edits files only for its own page")
            return
        try:
            body = call(self.server.workspace, self._message())
        except FormspecError as error:
            self._refuse(_STATUS.get(type(error), HTTPStatus.UNPROCESSABLE_ENTITY), str(error))
        except Exception as error:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"a bug in formspec-anim: {error!r}")
            raise
        else:
            self._send(HTTPStatus.OK, "application/octet-stream", *body)

    def _admitted(self) -> bool:
        """Check the request's host and origin, and refuse it if it is from another site."""
        hosts, origins = (self.headers.get_all(name, []) for name in ("Host", "Origin"))
        if len(hosts) != 1 or not _OUR_HOST.fullmatch(hosts[0]):
            self._refuse(HTTPStatus.FORBIDDEN, f"the preview answers only at {self.server.origin}")
        elif origins not in ([], [f"http://{hosts[0]}"]):
            self._refuse(HTTPStatus.FORBIDDEN, "the preview answers only its own page")
        else:
            return True
        return False

    def _path_after_secret(self) -> str | None:
        """What is asked for. Without the secret, the request is refused and this is None."""
        secret, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        if slash and self.server.secret.matches(secret):
            return slash + rest
        advice = "Open the whole address that `formspec-anim preview` printed, with its last /."
        self._refuse(HTTPStatus.FORBIDDEN, f"This address lacks the preview's secret. {advice}")
        return None

    def _message(self) -> Json:
        # No other site can send this type without first asking, which we never allow.
        if self.headers.get_content_type() != "application/json":
            raise BadRequestError("the request must be application/json")
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > _LONGEST_REQUEST:
            raise BadRequestError(f"the request must have a length of at most {_LONGEST_REQUEST}")
        try:
            return checked(json.loads(self.rfile.read(int(length))), dict, "the request")
        except (ValueError, RecursionError):
            raise BadRequestError("the request is not valid JSON") from None

    def _stream(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        seen = -1
        while (changes := self.server.workspace.wait(seen, _HEARTBEAT)) is not None:
            self.wfile.write(b":\n\n" if changes == seen else b"data: %d\n\n" % changes)
            seen = changes

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain; charset=utf-8", [reason.encode(errors="replace")])

    def _send(
        self, status: HTTPStatus, kind: str, body: Sequence[bytes], notes: Sequence[str] = ()
    ) -> None:
        self.send_response(status)
        if notes:
            self.send_header("Notes", json.dumps(notes))
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(sum(map(len, body))))
        if status != HTTPStatus.OK:  # the request's body may be unread
            self.send_header("Connection", "close")
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)


def _sync(workspace: Workspace, message: Json) -> _Answer:
    """Answer a sync with the header's length, the header, and the patches' pixels."""
    header, pixels = workspace.sync(message)
    text = json.dumps(header, separators=(",", ":")).encode()
    return [struct.pack(">I", len(text)) + text, *pixels], ()


def _download(workspace: Workspace, message: Json) -> _Answer:
    data, notes = workspace.download(message)
    return [data], notes


def _as_json(call: Callable[[Workspace, Json], object]) -> Callable[[Workspace, Json], _Answer]:
    return lambda workspace, message: ([json.dumps(call(workspace, message)).encode()], ())


_CALLS: Mapping[str, Callable[[Workspace, Json], _Answer]] = {
    "/sync": _sync,
    "/download": _download,
    "/library": _as_json(Workspace.edit_library),
    "/edit": _as_json(Workspace.edit),
    "/new": _as_json(Workspace.new_form),
    "/play": _as_json(Workspace.play),
    "/sketches": _as_json(Workspace.sketches),
    "/upgrade": _as_json(Workspace.upgrade),
    "/ask": _as_json(Workspace.ask),
}
