"""What the page lists of a running world: what can be opened, what is there, and who plays."""

from collections.abc import Iterable
from pathlib import Path

from formspec_anim.base.data import data_path
from formspec_anim.base.files import read_text
from formspec_anim.base.guard import real_path
from formspec_anim.playing.explore.entrances import Registered
from formspec_anim.playing.server.joined_player import JoinedPlayer
from formspec_anim.playing.server.protocol import Position
from formspec_anim.preview.message import Json
from formspec_anim.syntax.lua_strings import quoted

_ENTITIES = "local t = {} for name in pairs(core.registered_entities) do t[#t + 1] = name end"


def things_of(player: JoinedPlayer, folder: Path) -> list[Json]:
    """What may open a form. `own` marks those of the previewed folder."""
    mods, folder = player.world.mods.items(), real_path(folder)
    own = {name for name, mod in mods if real_path(mod).is_relative_to(folder)}
    found = [Registered(**each) for each in player.ask("registered")["entries"]]
    # What has no code of its own is most likely only something to be given.
    found.sort(key=lambda it: (not it.functions, it.hidden, it.kind))
    listed = [
        ("inventory", "Inventory", "", True),
        *(
            (it.kind, "/" * (it.kind == "command") + it.name, it.params, it.mod in own)
            for it in found
        ),
        *(
            ("entity", name, "", name.partition(":")[0] in own)
            for name in sorted(player.lua(f"{_ENTITIES} return t") or ())
            if not name.startswith("__builtin")
        ),
    ]
    listed.sort(key=lambda each: not each[3])
    return [dict(zip(("kind", "name", "params", "own"), each, strict=True)) for each in listed]


def survey_of(player: JoinedPlayer, places: Iterable[Position]) -> Json:
    """The nodes and entities that are there, and the player's privileges and hotbar."""
    players = player.world.players.values()
    survey: Json = {"player": player.name, "players": [[it.name, it.has_left] for it in players]}
    if player.has_left:
        return survey | {"present": [], "privileges": [], "hotbar": [], "wielded": 1}
    code = read_text(data_path("assets", "play_mod", "survey.lua"))
    vectors = ",".join("vector.new({},{},{})".format(*each) for each in places)
    found = player.lua(f"(function(...) {code}\nend)({{{vectors}}})")
    present = [{**each, "kind": "node"} for each in found["nodes"] or ()]
    present += sorted(({**each, "kind": "entity"} for each in found["entities"] or ()), key=str)
    return survey | {
        "present": present,
        "privileges": sorted(found["privileges"], key=lambda each: each["name"]),
        "hotbar": found["hotbar"] or [],
        "wielded": found["wielded"],
    }


def stack_size(player: JoinedPlayer, item: str) -> int:
    return int(player.lua(f"ItemStack({quoted(item)}):get_stack_max()"))
