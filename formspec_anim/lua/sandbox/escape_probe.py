"""Finds missing escapes by sending `; ] , \\` through a file's inputs, one input at a time."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from formspec_anim.base.findings import Finding, Span
from formspec_anim.lua.client import ClientSettings
from formspec_anim.lua.sandbox import process
from formspec_anim.lua.sandbox.errors import LuaError
from formspec_anim.media.scene.recording import RecordedForm

# assets/sandbox/awkward.lua puts the characters between two fences, which hold the input's number.
_MARKED = re.compile(r"(~\d+~)([^~]{0,80})\1")
_ELEMENT = re.compile(r"\s*+([^\[\]]*+)(?:\\.|[^\\\]])*+\]?", re.DOTALL)
_COMMA_LISTS = {"dropdown", "tabheader", "table", "textlist"}
_PLAYER_NAME = "the player's name"
_HARM = {
    ";": "`;` starts another parameter",
    "]": "`]` ends the element",
    ",": "`,` starts another entry",
    "\\": "`\\` escapes the character after it",
}


def _bare(text: str, element: str) -> list[str]:
    """The characters that the client would take for syntax."""
    unescaped = re.sub(r"\\.", "", text)
    return [c for c in _HARM if c in unescaped and (c != "," or element in _COMMA_LISTS)]


def _arrivals(formspec: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each marked text, with the element that it would be in had it been harmless."""
    harmless = _MARKED.sub(lambda match: "_" * len(match[0]), formspec)
    for element in _ELEMENT.finditer(harmless):
        for marked in _MARKED.finditer(formspec, element.start(), element.end()):
            yield marked, element[1].strip()


def _findings(formspec: str, input_name: str) -> Iterator[tuple[str, Finding]]:
    for marked, element in _arrivals(formspec):
        # An inventory's location must be the player's name as it is.
        in_location = input_name == _PLAYER_NAME and element in ("list", "listring")
        if (bare := _bare(marked[2], element)) and not in_location:
            harms = ", ".join(_HARM[char] for char in bare)
            yield (
                element,
                Finding(
                    "missing-escape",
                    "error",
                    f"{input_name} reaches {element}[] unescaped: {harms}",
                    Span(*marked.span(2)),
                    help="pass it through core.formspec_escape()",
                ),
            )


def missing_escapes(
    path: Path,
    call: str | None = None,
    arguments: Sequence[Any] = (),
    client: ClientSettings = ClientSettings(),  # noqa: B008
) -> list[tuple[RecordedForm, Finding]]:
    """A finding for each place where outside text arrives in a form unescaped."""
    found: dict[tuple[str, str, str, int], tuple[RecordedForm, Finding]] = {}
    for input_name in process.run(path, call, arguments, client=client).inputs:
        try:
            run = process.run(path, call, arguments, client=client, awkward=input_name)
        except LuaError:
            continue  # the file takes this input as a key or a number, not as free text
        for _, shot in run.shown:
            for index, (element, finding) in enumerate(_findings(shot.formspec, input_name)):
                # The frames of an animation repeat one mistake.
                found.setdefault((input_name, shot.origin, element, index), (shot, finding))
    return list(found.values())
