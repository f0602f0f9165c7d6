"""Debian's Firefox through Marionette, with the few methods of Playwright's page that we need.

Playwright drives only its own build of Firefox.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from types import SimpleNamespace

from formspec_anim.base import children

_KEYS = {"Control": "\ue009", "Shift": "\ue008", "Enter": "\ue006", "Escape": "\ue00c"}
_PREFERENCES = {
    "marionette.port": 0,
    "ui.prefersReducedMotion": 1,
    "network.dns.disabled": True,  # the page is at an address, and nothing else is to be reached
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@contextmanager
def launched(program, profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with children.running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text().strip()):
            assert time.monotonic() < deadline, "Firefox has not started"
            time.sleep(0.1)
        address = "127.0.0.1", int(port.read_text())
        with socket.create_connection(address, 120) as line, line.makefile("rwb") as stream:
            yield Page(stream)


class Page:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self._ask("NewSession")
        self._ask("SetWindowRect", width=1300, height=900)
        self.mouse = SimpleNamespace(
            move=lambda x, y, steps=1: self._point("pointerMove", x=round(x), y=round(y)),
            down=lambda: self._point("pointerDown", button=0),
            up=lambda: self._point("pointerUp", button=0),
            click=self._click,
        )
        self.keyboard = SimpleNamespace(
            down=lambda key: self._strike([key], []),
            up=lambda key: self._strike([], [key]),
            press=lambda keys: self._strike(keys.split("+"), keys.split("+")[::-1]),
            type=lambda text: [self._strike([key], [key]) for key in text],
        )

    def goto(self, url):
        self._ask("Navigate", url=url)

    def evaluate(self, function, argument=None):
        script = f"return ({function})(arguments[0])"
        return self._ask("ExecuteScript", script=script, args=[argument])["value"]

    def click(self, selector):
        found = self._ask("FindElement", using="css selector", value=selector)["value"]
        self._ask("ElementClick", id=next(iter(found.values())))

    def _click(self, x, y):
        self.mouse.move(x, y)
        self.mouse.down()
        self.mouse.up()

    def _point(self, kind, **details):
        actions = [{"type": kind, **details}]
        self._ask("PerformActions", actions=[{"id": "m", "type": "pointer", "actions": actions}])

    def _strike(self, down, up):
        strokes = [("keyDown", key) for key in down] + [("keyUp", key) for key in up]
        actions = [{"type": kind, "value": _KEYS.get(key, key)} for kind, key in strokes]
        self._ask("PerformActions", actions=[{"id": "k", "type": "key", "actions": actions}])

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert error is None, error
        return result

    def _read(self):
        length = b""
        while (char := self._stream.read(1)) not in (b":", b""):
            length += char
        return json.loads(self._stream.read(int(length)))
