"""A first formspec-anim.toml, with a picture for each form that a folder is found to have."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import filetypes
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text
from formspec_anim.lua.sandbox.runner import run_lua
from formspec_anim.media.mods import holds_mods
from formspec_anim.project.config import FILE_NAME
from formspec_anim.project.options import Options
from formspec_anim.project.project import VERSION

_MOST_CALLS = 8  # tried in one Lua file
_HEAD = f"""\
# `formspec-anim build` makes the pictures below; `formspec-anim build --check` fails on old ones.
# Paths start from this file. A key is an option of `render`, with `_` for `-`.
version = {VERSION}
"""
_DEFAULTS = """
# Defaults for every form in this folder. The mod's own textures are found without them.
# theme = "~/.minetest/games/minetest_game"
# media = ["../other_mod"]
# prepend = 'bgcolor[#080808BB;true]'
# backdrop = "none"

[lint]
# client = "5.6"
# ignore = []
"""
_ABOUT_MODS = "# Stories play in this game, with these mods. Each is found by its name.\n"
_SAMPLE = '\n# [[picture]]\n# source = "forms/oven.formspec"\n# output = "docs/oven.png"\n'


class FoundForm(NamedTuple):
    source: Path
    animated: bool
    call: str | None = None


class Starter(NamedTuple):
    text: str
    pictures: int
    stories: dict[Path, str]  # to be written


def starter_for(
    folder: Path, options: Options, steps: int, advise: Callable[[str], None]
) -> Starter:
    found, skipped = _found_in(folder)
    keys, stories = "", dict[Path, str]()
    if holds_mods(folder):
        from formspec_anim.cli.played_starter import PlayedStart, played_in

        has_story = any(filetypes.ending_of(each.source) == filetypes.STORY for each in found)
        try:
            played = played_in(folder, options, None if has_story else steps, advise)
        except FormspecError as error:
            if not found or options.game or options.mods:
                raise
            advise(f"listed no game and no mods, since {error}")
            played = PlayedStart({}, {})
        keys = f"\n{_ABOUT_MODS}{_lines(played.keys)}" * bool(played.keys)
        for name, text in sorted(played.stories.items()):
            if not os.path.lexists(story := folder / "docs" / f"{name}.story"):
                stories[story] = text
    if stories:  # they show the forms of the Lua as players get them
        found = [each for each in found if not filetypes.kind_of(each.source).is_lua]
        found += (FoundForm(story, animated=True) for story in stories)
    else:
        for line in skipped:
            advise(line)
    taken: set[str] = set()
    tables = "".join(_table(each, folder, taken) for each in found)
    return Starter(_HEAD + keys + _DEFAULTS + (tables or _SAMPLE), len(found), stories)


def _found_in(folder: Path) -> tuple[list[FoundForm], list[str]]:
    """The forms in a folder's files, and why some files were skipped."""
    found: list[FoundForm] = []
    advice = []
    for file in filetypes.files_under(folder, filetypes.ENDINGS, _is_listed_elsewhere):
        try:
            forms = _forms_in(file)
            if forms and re.search("[\x7f\ud800-\udfff]", str(file.relative_to(folder))):
                raise FormspecError(f"the name {file} is not plain UTF-8 text; rename it")
            found += forms
        except FormspecError as error:
            advice.append(f"skipped: {error}")
    return found, advice


def _is_listed_elsewhere(folder: Path) -> bool:
    return filetypes.holds_recorded_forms(folder) or os.path.lexists(folder / FILE_NAME)


def _forms_in(file: Path) -> list[FoundForm]:
    text = read_text(file)
    if not (kind := filetypes.kind_of(file)).is_lua:
        return [FoundForm(file, not kind.is_form or "animated_image[" in text)]
    if not filetypes.builds_a_form(text):
        return []
    if find_spec("lupa") is None:
        raise FormspecError(f"{file} seems to build a form, but running it needs the extra `lua`")
    found = []
    builders = re.findall(r"(?im)^(?:local )?function ([\w.:]*form(?!at)[\w.:]*) ?\(", text)
    for call in list(dict.fromkeys(builders))[:_MOST_CALLS]:
        with suppress(FormspecError):
            found.append(_run(file, call))
    return found or [_run(file, None)]


def _run(file: Path, call: str | None) -> FoundForm:
    result = run_lua(file, call=call)
    form = result.shots[-1].formspec
    if "[" not in form or (call and "size[" not in form):
        raise FormspecError(f"{file} gives text that is not a whole form")
    return FoundForm(file, result.animated or "animated_image[" in form, call)


def _table(found: FoundForm, folder: Path, taken: set[str]) -> str:
    """A [[picture]] table. Its output is a new name, since `build` would replace a file."""
    stem = found.source.absolute().parent.name if found.source.stem == "init" else found.source.stem
    stem = re.sub(r"[^\w.-]+", "_", stem)
    ending = ".gif" if found.animated else ".png"
    names = (f"docs/{stem}{f'_{number}' if number > 1 else ''}{ending}" for number in count(1))
    output = next(n for n in names if n.casefold() not in taken and not os.path.lexists(folder / n))
    taken.add(output.casefold())
    keys = {"source": found.source.relative_to(folder).as_posix(), "call": found.call}
    return "\n[[picture]]\n" + _lines(keys | {"output": output})


def _lines(keys: Mapping[str, object]) -> str:
    pairs = (pair for pair in keys.items() if pair[1])
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in pairs)
