"""A mod's context in words: what was chosen, what is doubtful, and what is missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from formspec_anim.base.paths import shortest
from formspec_anim.media.mods import Version, version_range
from formspec_anim.project.context import EMPTY_GAME
from formspec_anim.project.dependencies import ModContext
from formspec_anim.project.servers import version_of

CONTENT_DB = "https://content.luanti.org"
_NAME = re.compile("[a-z0-9_]+")
_MOST_NAMES = 12
_MOST_MISSING = 50
_IN_MINETEST_GAME = (
    "beds binoculars boats bones bucket butterflies carts creative default doors dungeon_loot dye "
    "env_sounds farming fire fireflies flowers game_commands give_initial_stuff keys map "
    "player_api screwdriver sethome sfinv spawn stairs tnt vessels walls weather wool xpanes"
)


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def _listed(names: Iterable[str]) -> str:
    names = sorted(names)
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more} more" * (more > 0)


def choices(program: Path, context: ModContext) -> str:
    version = dotted(version_of(program))
    parts = [f"playing on Luanti {version} ({program})" if version else f"playing on {program}"]
    parts += ["in an empty game" if context.game == EMPTY_GAME else f"in {shortest(context.game)}"]
    if needed := context.added.keys() - context.optional.keys():
        parts.append(f"with {_listed(needed)}")
    if optional := context.added.keys() - needed:
        parts.append(f"with the optional {_listed(optional)}")
    return f"{', '.join(parts)}; --server, --game and --mod choose others"


def going_without(names: Iterable[str], reason: str) -> str:
    return f"going on without the optional {_listed(names)}, since {reason}"


def doubts(program: Path, context: ModContext) -> Iterator[str]:
    """The engine does not enforce the versions that a mod asks for, so these stop nothing."""
    for name, reason in context.left_out.items():
        yield going_without([name], reason)
    ranges = {name: version_range(settings) for name, settings in context.declarations.items()}
    if any(map(any, ranges.values())) and (version := version_of(program)[:2]):
        oldest, name = max((each[0], name) for name, each in ranges.items())
        if version < oldest:
            yield (
                f"{name} asks for Luanti {dotted(oldest)} or later, and may fail on "
                f"{dotted(version)}; get it from https://www.luanti.org/downloads/"
            )


def problems(context: ModContext) -> list[str]:
    """Why it cannot be played."""
    missing = {name: users for name, users in context.missing.items() if _NAME.fullmatch(name)}
    lines = [_missing(missing)] if missing else []
    for name in [name for name in context.missing if name not in missing][:_MOST_NAMES]:
        lines.append(
            f"{context.missing[name][0]} depends on `{name}`, which cannot be a mod's name: write "
            "only a-z, 0-9 and _, with commas between names, and no quotes or comment"
        )
    for name, folders in context.twins.items():
        both = " and ".join(map(str, folders))
        lines.append(f"two mods have the name {name}: {both}; choose one with --mod")
    if context.cycle:
        way = " -> ".join(context.cycle)
        lines.append(f"Luanti cannot load mods that depend on each other in a cycle: {way}")
    return lines


def _missing(missing: Mapping[str, Sequence[str]]) -> str:
    needs, sources = defaultdict(list), defaultdict[str, list[str]](list)
    for name, users in sorted(missing.items())[:_MOST_MISSING]:
        needs[users[0]].append(name)
        if name in _IN_MINETEST_GAME.split():
            sources[f"with Minetest Game, at {CONTENT_DB}/packages/Luanti/minetest_game/"] += [name]
        else:
            sources[f"at {CONTENT_DB}/modnames/{name}/"] += [name]
    lacks = "; ".join(f"{user} needs {', '.join(names)}" for user, names in needs.items())
    places = " ; ".join(f"{', '.join(names)} {source}" for source, names in sources.items())
    if (more := len(missing) - _MOST_MISSING) > 0:
        lacks += f"; {more:,} more are missing"
    return (
        f"some mods were not found: {lacks}. Get {places} . Install them in Luanti, "
        "put them beside your mod, or name them with --mod and --game"
    )
