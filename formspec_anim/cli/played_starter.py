"""For `init`: what a mod is played with, and the stories that lead to its forms."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.disk import scratch_folder
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import relative
from formspec_anim.media.mods import outermost, packs_around
from formspec_anim.playing.capture.tour import Plan, capture
from formspec_anim.playing.story.steps import WaitStep
from formspec_anim.project.context import EMPTY_GAME, NO_GAME, OUR_MOD, ModFinder
from formspec_anim.project.dependencies import ModContext
from formspec_anim.project.explain import problems
from formspec_anim.project.options import Options
from formspec_anim.project.pins import pin_of

MOST_STORIES = 20  # each starts a server whenever its picture is made
_Advise = Callable[[str], None]


class PlayedStart(NamedTuple):
    keys: dict[str, str | list[str]]  # of the project file
    stories: dict[str, str]  # by the names of their forms


def played_in(folder: Path, options: Options, steps: int | None, advise: _Advise) -> PlayedStart:
    """`folder` is a mod, a modpack or a game. With no `steps`, no stories are looked for."""
    finder = ModFinder(options)
    context = finder.context_of(folder)
    if lacks := problems(context):
        raise FormspecError("\n".join(lacks))
    optional = context.added.keys() & context.optional.keys() - {OUR_MOD.name}
    if without := [n for n in sorted(optional) if not _others_can_get(context, n)]:
        advise(f"left out the optional {', '.join(without)}: not from git or ContentDB")
        context = finder.context_of(folder, without)
    stories: dict[str, str] = {}
    if steps is not None:
        try:
            context, stories = _search(
                folder, _exactly(context, options) if without else options, steps, advise
            )
        except FormspecError as error:
            advise(f"wrote no stories: {error}")
    return PlayedStart(_keys(folder, context), stories)


def _others_can_get(context: ModContext, name: str) -> bool:
    pack = outermost(context.optional[name].folder)
    return any(mod.folder.is_relative_to(pack) for mod in context.own.values()) or bool(
        pin_of(pack)
    )


def _exactly(context: ModContext, options: Options) -> Options:
    mods = [*context.roots, *(mod.folder for mod in context.added.values())]
    return options._replace(game=context.game, mods=mods)


def _search(
    folder: Path, options: Options, steps: int, advise: _Advise
) -> tuple[ModContext, dict[str, str]]:
    with scratch_folder() as scratch:
        plan = Plan(steps=steps, folder=folder, stories=MOST_STORIES)
        found = capture(scratch, options._replace(played=folder), plan, is_portable=False)
    assert found.context is not None
    if len(found.stories) == MOST_STORIES < len(found.written):
        kept = f"kept the {MOST_STORIES} with the shortest stories"
        advise(f"found {len(found.written)} forms, and {kept}")
    elif skipped := [file.stem for file in found.written if file.stem not in found.stories]:
        advise(f"skipped {', '.join(skipped)}: no story of its own shows it in a new world")
    return found.context, {
        name: "".join(f"{step}\n" for step in (*(action.step for action in story), WaitStep(1000)))
        for name, story in found.stories.items()
    }


def _keys(folder: Path, context: ModContext) -> dict[str, str | list[str]]:
    """By name, since the folders differ on another machine. With `mods`, no others are added."""
    real = folder.resolve()
    if real.is_relative_to(context.game):
        keys: dict[str, str | list[str]] = {"game": relative(context.game, real).as_posix()}
    else:
        keys = {"game": NO_GAME if context.game == EMPTY_GAME else context.game.name}
    others = [name for name, mod in context.own.items() if not mod.folder.is_relative_to(real)]
    # As a name, `mesecons` is the whole modpack. A mod that must be there is found without it.
    in_packs = {
        name
        for name, mod in context.needed.items()
        if name in (pack.name for pack in packs_around(mod.folder))
    }
    names = sorted({*others, *context.added} - {OUR_MOD.name, *in_packs})
    return keys if real == context.game and not names else keys | {"mods": [".", *names]}
