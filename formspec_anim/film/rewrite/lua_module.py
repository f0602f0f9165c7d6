"""Plain frames as a Lua module that plays them from the server."""

from os.path import commonprefix

from formspec_anim.base.data import data_path
from formspec_anim.film.rewrite.frames import PlainFrames
from formspec_anim.syntax.lua_strings import quoted


def _shared_start(texts: list[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071  # these are not paths


def lua_module(plain: PlainFrames) -> str:
    """Writes the module. The text that all frames start and end with is written once."""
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
    template, player = (
        (data_path("assets", "lua_player") / name).read_text(encoding="utf-8")
        for name in ("frozen.lua", "formspec_anim/player.lua")
    )
    return template.replace("-- PLAYER\n", player, 1).replace("-- FRAMES\n", data, 1)
