"""The file that --trace asks for."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base import files, guard
from formspec_anim.project.options import Options


def write_trace(options: Options, events: Iterable[Mapping[str, Any]]) -> None:
    if options.trace is not None:
        kind = guard.starting_with("a trace", rb'\{"time": \d+, "event"|\Z')
        text = "".join(json.dumps(event) + "\n" for event in events)
        files.write_text(Path(options.trace), text, kind)
