"""Plain frames as a Lua module that plays them from the server."""

from os.path import commonprefix

from formspec_anim.base.data import data_path
from formspec_anim.film.rewrite.frames import PlainFrames
from formspec_anim.syntax.lua_strings import quoted

_PLACE = "-- FRAMES\n"


def _shared_start(texts: list[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071  # these are not paths


def lua_module(plain: PlainFrames) -> str:
    """What all frames start and end with is written once."""
    forms = [frame.formspec for frame in plain.frames]
    head = _shared_start(forms)
    head = head[: head.rfind("]") + 1]
    tail = _shared_start([form[len(head) :][::-1] for form in forms])[::-1].partition("]")[2]
    rows = "".join(
        f"\t{{{frame.duration}, {quoted(frame.formspec[len(head) :].removesuffix(tail))}}},\n"
        for frame in plain.frames
    )
    data = (
        f"local loop = {str(plain.loop).lower()}\n"
        f"local head = {quoted(head)}\n"
        f"local frames = {{\n{rows}}}\n"
        f"local tail = {quoted(tail)}\n"
    )
    template = data_path("assets", "lua_player") / "player.lua"
    return template.read_text(encoding="utf-8").replace(_PLACE, data, 1)
