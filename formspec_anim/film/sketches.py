"""Sketches: a mod's forms as its Lua alone tells them, with no server."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.findings import Span
from formspec_anim.base.guard import real_path
from formspec_anim.base.paths import free_name
from formspec_anim.base.source import Place, Source
from formspec_anim.film.placeholders import Placeholders
from formspec_anim.form.form import Environment
from formspec_anim.lint.lua.branches import branches_of, elements_in, richest_ways
from formspec_anim.lint.lua.dependencies import Libraries
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.mods import Mod, mods_of
from formspec_anim.lint.lua.syntax_errors import syntax_errors
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.origins import Origins
from formspec_anim.lua.reader.facts import Shown
from formspec_anim.lua.reader.guessing import GuessingReader
from formspec_anim.lua.reader.mod import Reading, read_mod
from formspec_anim.lua.template import Hole, Known, Leaf, Spot, Template, leaves_of
from formspec_anim.lua.theme import load_theme
from formspec_anim.media.library import default_folders
from formspec_anim.media.scene.scene import Scene
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

_SIZE = re.compile(r"(?:^|[\]\s])(?:inv)?size\[")
_VERSION = re.compile(r"\s*formspec_version\[[^\]]*\]")
_FEWEST = 3  # new elements, for a part of a form or for one more way through a form


class Sketch(NamedTuple):
    name: str  # fit for a file. It is its Lua file's, with a number for each further form there
    source: Source  # its `origin` is an Origins, so the editor can change the Lua
    environment: Environment
    place: Place  # of its first element
    is_whole: bool  # only values are unknown, and no elements


def sketches_of(
    path: Path, options: Options, unsaved: Mapping[Path, bytes] | None = None
) -> list[Sketch]:
    """`path` is a mod, a folder that holds mods, or a Lua file. The order is that of the Lua.

    `unsaved` is read in the place of some files. Its keys are real paths.
    """
    libraries, sketches, taken = Libraries(), list[Sketch](), set[str]()
    mods = mods_of(files_under(path, [LUA]) if path.is_dir() else [path])
    for mod in mods:
        files = [LuaFile(each, (unsaved or {}).get(real_path(each))) for each in mod.files]
        chosen = [file for file in files if file.path in mod.chosen]
        reading = likely_reading(mod, files, options, libraries)
        for fault in syntax_errors(reading):
            if fault.file in chosen and fault.finding.severity == "error":
                raise FormspecError(str(fault.diagnostic()))
        forms = [each for each in _forms(reading) if each[0].file in chosen]
        environment = sketch_environment(mod, options, libraries) if forms else None
        for (file, start, _), text, shown, is_whole in sorted(forms, key=_position):
            assert environment
            stem = mod.name if file.path.stem == "init" and mod.name else file.path.stem
            stem = f"{mod.name}-{stem}" if mods[1:] and mod.name not in ("", stem) else stem
            taken.add(name := free_name(stem, taken))
            place = file.place(start)
            origin = Origins(text, [mod.folder or file.path], (file.path, place.line))
            source = Source(text, name, file.path, origin=origin, shown_as=shown, title=name)
            sketches.append(Sketch(name, source, environment, place, is_whole))
    return sketches


def likely_reading(
    mod: Mod, files: Sequence[LuaFile], options: Options, libraries: Libraries
) -> Reading:
    """Reads a mod, with the likely value where there are several."""
    chosen = [file for file in files if file.path in mod.chosen]
    used = partial(libraries.of, mod.folder, options)
    installed = libraries.context_of(mod.folder, options).folders if mod.folder else {}
    reader = GuessingReader(mod.name, installed)
    return read_mod(files, mod.name, chosen, libraries=used, reader=reader)


def sketch_with(reading: Reading, bracket: Spot) -> tuple[Source, int] | None:
    """The fullest form with the element whose `[` is written there, and that element's offset."""
    elements = {
        template: {spot for leaf in leaves_of(template) for spot in elements_in(leaf)}
        for template in reading.templates
    }

    def rank(template: Template) -> tuple[bool, int]:
        is_form = template in reading.sent or any(map(_has_size, leaves_of(template)))
        return not is_form, -len(elements[template])

    for template in sorted((each for each in elements if bracket in elements[each]), key=rank):
        shown = reading.sent.get(template)
        richest = next(richest_ways(template, elements[template] - {bracket}))
        for leaves in chain([richest], (each.leaves for each in branches_of(template))):
            if any(bracket in elements_in(leaf) for leaf in leaves):
                text, form = _filled(leaves, shown)
                for start, end in form.elements:
                    at = form.text.find("[", start, end)
                    if at >= 0 and form.spot_of(Span(at, at + 1)) == bracket:
                        added = 0 if text[:end] == form.text[:end] else len(text) - len(form.text)
                        return Source(text, shown_as=shown), start + added
    return None


class _Form(NamedTuple):
    spot: Spot
    text: str
    shown: Shown | None
    is_whole: bool


def _position(form: _Form) -> tuple[Path, int]:
    return form.spot.file.path, form.spot.start


def sketch_environment(mod: Mod, options: Options, libraries: Libraries) -> Environment:
    """With the textures of the mod and of those that it needs, and the look of their game."""
    beneath, media = options.beneath or Scene(), default_folders(mod.chosen[0])
    if mod.folder:
        context = libraries.context_of(mod.folder, options)
        media = [*context.folders.values(), mod.folder]
        with suppress(FormspecError):  # only some games have a look that can be read
            theme = load_theme(context.game)
            beneath = beneath._replace(prepend=beneath.prepend or theme.prepend)
            media = [*theme.media, *media]
    beneath = beneath._replace(media=(*media, *beneath.media))
    return environment_for(None, options._replace(beneath=beneath))


def _forms(reading: Reading) -> Iterator[_Form]:
    """Whole forms come first. Each has elements of the mod that no earlier one had."""
    own, seen = set(reading.files), set[Spot]()

    def fresh(leaves: Sequence[Leaf | None]) -> list[Spot]:
        spots = (spot for leaf in leaves for spot in elements_in(leaf) if spot.file in own)
        return [spot for spot in dict.fromkeys(spots) if spot not in seen]

    def rank(template: Template) -> tuple[bool, int, int]:
        leaves = list(leaves_of(template))
        is_form = template in reading.sent or any(map(_has_size, leaves))
        return not is_form, -len(fresh(leaves)), sum(isinstance(each, Hole) for each in leaves)

    for template in sorted(reading.templates, key=rank):
        shown = reading.sent.get(template)
        for number, leaves in enumerate(richest_ways(template, seen)):
            is_first = not number and (shown or any(map(_has_size, leaves)))
            if len(spots := fresh(leaves)) < (1 if is_first else _FEWEST):
                break
            seen.update(spot for leaf in leaves for spot in elements_in(leaf))
            text, form = _filled(leaves, shown)
            if form.is_form and len(form.elements) >= (1 if shown else 2):
                yield _Form(spots[0], text, shown, text == form.text and not form.has_gaps)


def _has_size(leaf: Leaf | None) -> bool:
    return isinstance(leaf, Known) and _SIZE.search(leaf.text) is not None


def _filled(leaves: Sequence[Leaf | None], shown: Shown | None) -> tuple[str, FilledForm]:
    """A form whose size is not known gets one that holds its elements."""
    form = FilledForm(leaves, shown, placeholders := Placeholders())
    width, height = size = placeholders.needed_size
    if placeholders.lacks_size:
        form = FilledForm(leaves, shown, Placeholders(size))
    if _SIZE.search(text := form.text) or (shown and not form.has_gaps):
        return text, form
    at = version.end() if (version := _VERSION.match(text)) else 0
    return f"{text[:at]}size[{width:g},{height:g}]{text[at:]}", form
