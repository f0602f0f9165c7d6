"""What a project file or a story may do. It may be a stranger's: only the user allows more."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.guard import real_path
from formspec_anim.base.paths import without_dots
from formspec_anim.media.mods import mod_of
from formspec_anim.project import places
from formspec_anim.project.config import find_config
from formspec_anim.project.options import Options


def require_inside(path: Path, folder: Path, options: Options) -> None:
    """Raises unless a file that a project or a story names is in `folder`, or is allowed."""
    real, given = real_path(path), options.allow_write
    allowed = [given] if isinstance(given, str | os.PathLike) else given
    if any(_holds(real_path(Path(each)), real) for each in (folder, *allowed)):
        return
    raise FormspecError(
        f"will not write {real}, which is not among the files of {real_path(folder)}. "
        f"If you trust this project, add {_typed('--allow-write', str(real.parent))}"
    )


def require_no_link_out(path: Path, folder: Path) -> None:
    """For a file in a folder that the user named, where a project may have put a link."""
    top, real = real_path(folder), real_path(path)
    # The way may enter the project through a link of the user's.
    enters = any(real_path(each).is_relative_to(top) for each in without_dots(path).parents)
    if enters and not _holds(top, real):
        raise FormspecError(f"will not write {path}: a link leads to {real}; name that folder")


def _holds(folder: Path, file: Path) -> bool:
    """Git's own files do not count: it runs programs that they name."""
    if not file.is_relative_to(folder):
        return False
    return not any(part.lower().rstrip(". ") == ".git" for part in file.relative_to(folder).parts)


def folder_of_story(story: Path) -> Path:
    """Where its snapshots may go: its project, or else its mod, or else its own folder."""
    if (config := find_config(story)) is None:
        return mod_of(story) or story.parent
    # A project file above a checkout does not give that checkout its neighbours.
    top = without_dots(config.parent)
    above = without_dots(story).parents
    return next((each for each in above if each == top or (each / ".git").exists()), top)


def granted(stored: Options, given: Mapping[str, Any], project_file: Path) -> Options:
    """A project file's options without those that need consent, under what the user gave.

    What is left out is named in `withheld`, and stops only the work that needs it.
    """
    plain = [each for each in stored.settings if not _lifts_security(each)]
    own = list(given.get("settings", ()))
    # To repeat a `secure.` setting is to consent to it, so that alone replaces no others.
    replaced = "settings" in given and not (own and all(map(_lifts_security, own)))
    settings = own if replaced else [*plain, *own]
    safe = stored._replace(server=stored.server and _if_installed(Path(stored.server)))
    options = safe._replace(**{**given, "settings": settings})
    withheld = dict(_refusals(stored, options, replaced, project_file))
    if options.trace is not None and "trace" not in given:
        try:
            require_inside(Path(options.trace), project_file.parent, options)
        except FormspecError as error:
            withheld["trace"] = f"{project_file}: trace: {error}"
            options = options._replace(trace=None)
    return options._replace(withheld=tuple(withheld.items()))


def _refusals(
    stored: Options, options: Options, settings_replaced: bool, project_file: Path
) -> Iterator[tuple[str, str]]:
    def refusal(what: str, flag: str, values: Sequence[str]) -> str:
        words = " ".join(_typed(flag, value) for value in values)
        return f"{project_file} may not {what}. If you trust this project, add {words}"

    if stored.server and not options.server:
        yield "server", refusal("choose a program to run", "--server", [str(stored.server)])
    keys = set(map(_key, options.settings))
    lacking = [each for each in stored.settings if _key(each) not in keys]
    if lacking and not settings_replaced:
        yield "settings", refusal("change mod security", "--setting", lacking)


def _key(setting: str) -> str:
    return setting.partition("=")[0].strip()


def _lifts_security(setting: str) -> bool:
    return _key(setting).startswith("secure.")


@cache
def _if_installed(server: Path) -> Path | None:
    """The program that would be run anyway, if `server` names that."""
    with suppress(FormspecError, OSError, ValueError):
        if real_path(places.find_server(server)) == real_path(usual := places.find_server()):
            return usual
    return None


def _typed(flag: str, value: str) -> str:
    return f'{flag} "{value}"' if os.name == "nt" else f"{flag} {shlex.quote(value)}"
