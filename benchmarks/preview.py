"""How quickly the preview answers a save and a drag.

This asks what the page asks, of the real command. The browser's own drawing is not counted.
"""

import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any

from timing import Row, ms

from formspec_anim.playing.story.runner import playing
from formspec_anim.playing.story.steps import ChatStep, OpenStep
from formspec_anim.project.options import Options

_MOD, _GAME = Path(__file__).resolve().parents[1] / "docs/example_mod", "minetest_game"
_SAVES, _DRAG_STEPS = 15, 100
_PATIENCE = 60  # seconds
_PAUSE = 0.15  # so that each save meets a server at rest


class _Page:
    def __init__(
        self, port: int, secret: str, line: HTTPConnection, stream: HTTPConnection
    ) -> None:
        self._line, self._origin, self._serial = line, f"http://127.0.0.1:{port}", 0
        self.parts: dict[str, Any] = {}
        self._secret = secret
        stream.request("GET", f"/{secret}/events")
        self._events = stream.getresponse()
        self._next_event()
        self.sync()

    def post(self, path: str, **message: object) -> bytes:
        text = json.dumps({"page": "benchmark", "serial": self._serial, **message})
        headers = {"Content-Type": "application/json", "Origin": self._origin}
        self._line.request("POST", f"/{self._secret}{path}", text, headers)
        return self._line.getresponse().read()

    def sync(self, **message: object) -> bool:
        """Whether new pixels have come."""
        body = self.post("/sync", **message)
        reply = json.loads(body[4 : 4 + int.from_bytes(body[:4])])
        self._serial, self.parts = reply["serial"], self.parts | reply["parts"]
        if self.parts["error"]:
            raise RuntimeError(self.parts["error"])
        return bool(reply["frames"][0]["patches"])

    def save(self, file: Path, text: str, sign: str) -> float:
        """The seconds until the form with `sign` in it has arrived."""
        time.sleep(_PAUSE)
        start = time.perf_counter()
        (draft := file.with_name(".draft")).write_text(text, "utf-8")
        draft.replace(file)
        while True:
            self._next_event()
            if self.sync() and sign in json.dumps(self.parts["form"]):
                return time.perf_counter() - start

    def _next_event(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not (line := self._events.readline()).startswith(b"data:"):
            if not line or time.monotonic() > deadline:
                raise RuntimeError("the preview told of no change")


@contextmanager
def _previewing(*arguments: object) -> Iterator[_Page]:
    command = [sys.executable, "-m", "formspec_anim", "preview", "--no-open", "--port=0"]
    with subprocess.Popen([*command, *map(str, arguments)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            if not (found := re.search(rb"127\.0\.0\.1:(\d+)/(\w+)", server.stdout.readline())):
                raise RuntimeError("the preview did not start")
            port = int(found[1])
            line, stream = (HTTPConnection("127.0.0.1", port, timeout=_PATIENCE) for _ in range(2))
            with closing(line), closing(stream):
                yield _Page(port, found[2].decode(), line, stream)
        finally:
            server.terminate()


def _copy(form: Path, folder: Path) -> Path:
    copy = Path(shutil.copyfile(form, folder / form.name))
    # The scene's own media folders are relative to where it lay.
    scene = json.loads(form.with_suffix(".json").read_bytes())
    scene["media"] = [str((form.parent / each).resolve()) for each in scene.get("media", [])]
    copy.with_suffix(".json").write_text(json.dumps(scene))
    return copy


def _drag(page: _Page, text: str) -> float:
    """The median seconds of a step, each of which moves the element with this text."""
    form, times = page.parts["form"], []
    number = next(n for n, each in enumerate(form["elements"]) if text in each["source"])
    drag = {"revision": form["revision"], "elements": [number], "step": 0.1, "reach": 4}
    for step in range(_DRAG_STEPS):
        start = time.perf_counter()
        if page.sync(drag=drag | {"x": step % 20 * 9 - 90, "y": step // 20 * -9}):
            times.append(time.perf_counter() - start)
    return median(times)


def _replay(folder: Path) -> Row:
    mod = Path(shutil.copytree(_MOD, folder / "cauldron"))
    lua, ours, bare = mod / "forms.lua", [], []
    text = lua.read_text("utf-8")
    with _previewing(mod, "--game", _GAME) as page:
        page.post("/play", action="do", kind="node", name="cauldron:cauldron")
        page.post("/play", action="do", kind="command", name="/handbook")
        page.sync()
        for number in range(_SAVES):
            label = f"label[0.5,0.2;Save {number}]"
            ours.append(page.save(lua, text.replace("field[", f"{label}field[", 1), label))
            start = time.perf_counter()
            with playing(lua, Options(game=_GAME)) as runner:
                runner.run(OpenStep("cauldron:cauldron"))
                runner.run(ChatStep("/handbook"))
                bare.append(time.perf_counter() - start)
    ratio = median(ours) / median(bare)
    work = "Preview: from saving a played mod's Lua to the same form"
    peer = f"the server's start and the steps: {ms(median(bare))}"
    return Row(work, ms(median(ours)), peer, f"{ratio:.2f}x the time")


def rows(folder: Path, furnace: Path) -> Iterator[Row]:
    form = _copy(furnace, folder)
    with _previewing(form, "--media", furnace.parent / "media") as page:
        step, text = _drag(page, "list[current_player;main"), form.read_text("utf-8")
        labels = (f"label[0.5,0.5;Save {number}]" for number in range(_SAVES))
        save = median(page.save(form, text + label, label) for label in labels)
    work = "Preview: from saving the furnace to its picture"
    yield Row(work, ms(save), "", "", in_manual=True)
    work = "Preview: a step of dragging the furnace's hotbar"
    yield Row(work, ms(step), "", f"{1 / step:.0f} frames a second")
    yield _replay(folder)
