"""The GitHub workflow that checks a project, with all that it uses pinned."""

import os
import re
import shlex
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.git import repository_of
from formspec_anim.base.paths import relative
from formspec_anim.media.mods import is_game, is_mod, outermost, settings_of
from formspec_anim.project import pins, wheel
from formspec_anim.project.context import EMPTY_GAME, NO_GAME, OUR_MOD, ModFinder
from formspec_anim.project.explain import problems
from formspec_anim.project.options import Options
from formspec_anim.project.places import find_game
from formspec_anim.project.project import Project
from formspec_anim.syntax.releases import NEWEST

FILE = Path(".github/workflows/forms.yml")
LUANTI = (5, NEWEST.minor, 0)
_HEAD = f"""\
# To pin newer versions, delete this file and any wheel in .github.
# Then run `formspec-anim init --github`.
name: Forms
on: [push, pull_request]
permissions:
  contents: read
jobs:
  forms:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: ghcr.io/luanti-org/luanti:{".".join(map(str, LUANTI))}
      options: --user root
    steps:
      - name: Install git and Python
        run: apk add --no-cache git python3
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: recursive
"""
_FUNCTIONS = {
    "from_git": """\
from_git() {  # to, remote, commit, folder in the repository
  got=$(mktemp -d)
  git init -q "$got"
  git -C "$got" remote add -- origin "$2"
  git -C "$got" fetch -q --depth 1 origin "$3"
  git -C "$got" checkout -q FETCH_HEAD
  git -C "$got" submodule -q update --init --recursive
  mkdir -p "$1"
  cp -R "$got/$4/." "$1"
}
""",
    "from_contentdb": """\
from_contentdb() {  # to, address
  got=$(mktemp -d)
  curl -fsSL --retry 3 -o "$got.zip" "$2"
  python3 -m zipfile -e "$got.zip" "$got"
  set -- "$1" "$got"/*
  if [ $# = 2 ] && [ -d "$2" ]; then got=$2; fi
  mkdir -p "$1"
  cp -R "$got/." "$1"
}
""",
}


class Workflow(NamedTuple):
    files: dict[Path, bytes]
    notes: list[str]


class _Wanted(NamedTuple):
    folder: Path
    target: str  # a word for the shell
    is_optional: bool = False


def top_of(folder: Path) -> Path:
    """The folder that GitHub will check out."""
    with suppress(FormspecError):
        # Luanti's own repository ignores the mods and games that lie in it.
        if not ((top := repository_of(folder)) / "builtin/init.lua").exists():
            return top
    return outermost(folder.resolve())


def workflow_for(project: Project, server: Path | None) -> Workflow:
    """The project's path must be relative, since its own relative paths are told by that."""
    top = top_of(folder := project.path.parent)
    files, checkout = {}, _checkout_folder(top)
    fetching, notes = _fetching(_wanted(project, top, server))
    installed = metadata.distribution(pins.PACKAGE)
    if url := pins.own_url(installed):
        source = f"{pins.PACKAGE}[lua] @ {url}"
    else:  # the name alone would install whatever a stranger has published under it
        copy = FILE.parents[1] / wheel.wheel_name(installed)
        files[top / copy], source = wheel.wheel_of(installed), f"./{copy.as_posix()}[lua]"
        notes.append(f"{pins.PACKAGE} came from no public address, so the workflow installs a copy")
    pillow = f"pillow=={metadata.version('pillow')}"  # another may draw text differently
    here = _path_word(relative(folder.resolve(), top))
    steps = {
        f"Install {pins.PACKAGE}": 'python3 -m venv "$RUNNER_TEMP/venv"\n'
        f'"$RUNNER_TEMP/venv/bin/pip" install --only-binary :all: {_word(source)} {_word(pillow)}\n'
        'echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"\n',
        "Get the game and the mods": fetching,
        "Check the pictures": f"formspec-anim build --check {here}\n" * bool(project.pictures),
        "Check the forms": f"formspec-anim check --format github {here}\n",
    }
    text = _HEAD + f'          path: "{checkout}"\n' * bool(checkout)
    for name, script in steps.items():
        if script:
            text += f"      - name: {name}\n"
            text += f'        working-directory: "{checkout}"\n' * bool(checkout)
            text += f"        run: |\n{indent(script, ' ' * 10)}"
    return Workflow({**files, top / FILE: text.encode()}, notes)


def _checkout_folder(top: Path) -> str:
    """A game, or a mod with no name in mod.conf, is named by its folder."""
    is_named = not is_mod(top) or (settings_of(top / "mod.conf") or {}).get("name")
    is_plain = re.fullmatch(r"\w[\w.-]*", top.name, re.ASCII)
    return top.name if is_plain and (is_game(top) or not is_named) else ""


def _word(text: str) -> str:
    """Text for the shell, in which GitHub sees no expression and YAML no new line."""
    if not text.isprintable():
        raise FormspecError(f"{text!r} cannot be written in a workflow; rename it")
    return shlex.quote(text).replace("${{", "$''{{")


def _path_word(path: Path) -> str:
    home = os.path.expanduser("~")  # noqa: PTH111  # never raises
    if path.is_relative_to(home):
        return '"$HOME"/' + _word(path.relative_to(home).as_posix())
    return _word(
        path.as_posix() if path.is_absolute() or not path.parts else f"./{path.as_posix()}"
    )


def _wanted(project: Project, top: Path, server: Path | None) -> list[_Wanted]:
    """What lies outside the repository. A folder that the project names by path goes there."""
    wanted: dict[Path, _Wanted] = {}

    def add(each: _Wanted) -> None:
        is_inside = each.folder.is_relative_to(top)
        if not is_inside and each.folder not in (EMPTY_GAME, OUR_MOD):
            known = wanted.setdefault(each.folder, each)
            wanted[each.folder] = known._replace(is_optional=known.is_optional and each.is_optional)

    def installed(kind: str, folder: Path, is_optional: bool = False) -> _Wanted:
        return _Wanted(folder, f'"$HOME"/.minetest/{kind}/{_word(folder.name)}', is_optional)

    tables = [project.defaults, *({**project.defaults, **p.options} for p in project.pictures)]
    asked = {(t.get("game"), tuple(t.get("mods", ())), t.get("theme")): None for t in tables}
    for game, mods, theme in asked:
        media = (folder for table in tables for folder in table.get("media", ()))
        for path in filter(Path.is_dir, map(Path, filter(None, (game, theme, *mods, *media)))):
            place = path if path.is_absolute() else relative(path.resolve(), top)
            add(_Wanted(path.resolve(), _path_word(place)))
        if theme and str(theme) != NO_GAME and not os.path.isdir(theme):  # noqa: PTH112
            add(installed("games", find_game(Path(theme), server)))
        options = Options(game=game, mods=mods, server=server)
        context = ModFinder(options).context_of(project.path.parent)
        if found := problems(context):
            raise FormspecError("\n".join(found))
        add(installed("games", context.game))
        for name, mod in context.mods.items():
            if not any(map(mod.folder.resolve().is_relative_to, (top, context.game, *wanted))):
                add(installed("mods", outermost(mod.folder.resolve()), name in context.optional))
    return [*wanted.values()]


def _fetching(wanted: list[_Wanted]) -> tuple[str, list[str]]:
    """The script that gets them all, and notes for the user."""
    calls, notes, unknown = list[tuple[str, ...]](), list[str](), []
    for folder, target, is_optional in wanted:
        match pins.pin_of(folder):
            case pins.GitPin(remote, commit, inner, doubts):
                calls.append(("from_git", target, *map(_word, (remote, commit, inner))))
                notes += [f"GitHub may not get the same {folder}: {doubt}" for doubt in doubts]
            case pins.ReleasePin(url):
                calls.append(("from_contentdb", target, _word(url)))
            case _ if is_optional:
                notes.append(f"the workflow leaves out {folder}: it is not from git or ContentDB")
            case _:
                unknown.append(str(folder))
    if unknown:
        raise FormspecError(
            f"the workflow cannot tell where to get {', '.join(unknown)}: install each from "
            "Luanti's Content tab or with `git clone`, and try again"
        )
    functions = (text for name, text in _FUNCTIONS.items() if any(c[0] == name for c in calls))
    return "".join([*functions, *(" ".join(call) + "\n" for call in calls)]), notes
