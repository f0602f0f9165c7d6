"""How long the preview takes from a save to the new picture."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from statistics import median
from typing import Any

_SAVES = 15
_PATIENCE = 60  # seconds
_PAUSE = 0.15  # so that each save meets a server at rest


def save_to_picture(form: Path, media: Path) -> float:
    """The median seconds from saving a copy of `form` until its new pixels have arrived.

    This asks what the page asks, of the real command. The browser's own drawing is not counted.
    """
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(form, Path(folder, form.name)))
        if (scene := form.with_suffix(".json")).is_file():
            # The scene's own media folders are relative to where it lay.
            data = json.loads(scene.read_bytes())
            data["media"] = [str((form.parent / each).resolve()) for each in data.get("media", [])]
            copy.with_suffix(".json").write_text(json.dumps(data))
        command = [sys.executable, "-m", "formspec_anim", "preview", copy, "--media", media]
        with subprocess.Popen(
            [*command, "--no-open", "--port=0"], stdout=subprocess.PIPE
        ) as server:
            try:
                assert server.stdout is not None
                if not (port := re.search(rb"127\.0\.0\.1:(\d+)", server.stdout.readline())):
                    raise RuntimeError("the preview did not start")
                return median(_timed_saves(copy, int(port[1])))
            finally:
                server.terminate()


def _timed_saves(form: Path, port: int) -> list[float]:
    stream, line = (HTTPConnection("127.0.0.1", port, timeout=_PATIENCE) for _ in range(2))
    stream.request("GET", "/events")
    events, text, times = stream.getresponse(), form.read_bytes(), []
    _next_event(events)
    reply = _sync(line, 0)
    for number in range(_SAVES):
        time.sleep(_PAUSE)
        label = f"label[0.5,0.5;Save {number}]"
        start = time.perf_counter()
        (draft := form.with_suffix(".tmp")).write_bytes(text + label.encode())
        draft.replace(form)
        while True:
            _next_event(events)
            reply = _sync(line, reply["serial"])
            if label in json.dumps(reply["parts"]) and reply["frames"][0]["patches"]:
                break
        times.append(time.perf_counter() - start)
    events.close()
    line.close()
    return times


def _next_event(events: HTTPResponse) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not (line := events.readline()).startswith(b"data:"):
        if not line or time.monotonic() > deadline:
            raise RuntimeError("the preview told of no change")


def _sync(line: HTTPConnection, serial: int) -> dict[str, Any]:
    message = json.dumps({"page": "benchmark", "serial": serial})
    line.request("POST", "/sync", message, {"Content-Type": "application/json"})
    body = line.getresponse().read()
    reply: dict[str, Any] = json.loads(body[4 : 4 + int.from_bytes(body[:4])])
    if error := reply["parts"].get("error"):
        raise RuntimeError(error)
    return reply
