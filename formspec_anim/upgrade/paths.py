"""Upgrades the files that a command or an editor names."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment
from formspec_anim.lint.fixing import write_form
from formspec_anim.lint.lua.mods import Mod, mods_of
from formspec_anim.lua.file import LuaFile
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.upgrade.lua_mod import upgrade_mod
from formspec_anim.upgrade.outcome import ChangedFile, Upgrade
from formspec_anim.upgrade.plain import upgrade_text


def upgrading_environment(file: Path | None = None) -> Environment:
    """The newest client at 1080p with its default settings, and the scene beside a file."""
    return environment_for(file, Options(window="1080p"))


def upgrade_form_file(source: Source) -> Upgrade:
    done = upgrade_text(source, upgrading_environment(source.file))
    if not done.edits:
        return Upgrade(left=[done.left] if done.left else [])
    return Upgrade(
        [source.own_place(0)],
        staying=done.staying,
        files=[ChangedFile(source.name, done.before, done.after)],
        save=partial(write_form, source, done.after),
    )


def upgrade_lua(mod: Mod) -> Upgrade:
    """Upgrades the forms in a mod's chosen files. Its other files are only read."""
    files = {path: LuaFile(path) for path in mod.files}
    chosen = {files[path] for path in mod.chosen if path in files}
    return upgrade_mod([*files.values()], mod.name, upgrading_environment().client, chosen)


def upgrade_form_at(path: Path, line: int, unsaved: Mapping[Path, bytes] | None = None) -> Upgrade:
    """Upgrades the form that has an element on a line of Lua, and those that share its pieces.

    `unsaved` has what an editor holds in the place of some files.
    """
    (mod,) = mods_of([path])
    held = {each.absolute(): data for each, data in (unsaved or {}).items()}
    files = {each: LuaFile(each, held.get(each.absolute())) for each in mod.files}
    client = upgrading_environment().client
    return upgrade_mod([*files.values()], mod.name, client, {*files.values()}, (files[path], line))
