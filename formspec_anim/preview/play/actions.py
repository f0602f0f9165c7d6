"""What the Play tab's buttons do, as steps."""

from collections.abc import Iterator, Sequence

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.server.joined_player import SPOT
from formspec_anim.playing.server.protocol import Position
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story import player_steps, steps
from formspec_anim.playing.story.script import read_steps
from formspec_anim.playing.story.step import Step
from formspec_anim.preview.message import BadRequestError, Json, checked, field
from formspec_anim.preview.play.game import Game
from formspec_anim.preview.play.recorder import Record
from formspec_anim.preview.play.survey import stack_size

# On the floor, and far enough apart for wide nodes. The player stands at z = 5.
_PLACES = [(x, 8, z) for z in (8, 11, 14, 2) for x in (8, 11, 5, 14, 2)]


def placed_by(records: Sequence[Record]) -> dict[Position, str]:
    """The name of what was last put in each place. It may have changed or gone since."""
    placed = {}
    for step, *_ in records:
        if isinstance(step, steps.SpawnStep):
            placed[step.at or SPOT] = step.entity
        elif isinstance(step, steps.OpenStep | steps.PunchStep | steps.PlaceStep) and step.node:
            placed[step.at or SPOT] = step.node
    return placed


def steps_for(message: Json, game: Game, records: Sequence[Record]) -> Iterator[list[Step]]:
    """Yields each step to do, as a list of ways of which the first that works is taken."""
    kind, name = field(message, "kind", str), field(message, "name", str, "")
    keys = tuple(checked(each, str, "keys") for each in field(message, "keys", list, []))
    player = game.runner.player
    match kind:
        case "inventory":
            yield [steps.InventoryStep()]
        case "command":
            yield [steps.ChatStep(name)]
        case "item":
            yield [steps.UseStep(name, keys=keys), steps.UseStep(name, button="right", keys=keys)]
        case "give":
            count = stack_size(player, name)
            yield [steps.GiveStep(f"{name} {count}" if count > 1 else name)]
        case "node" | "entity":
            yield [_at_thing(message, keys, game.survey["present"], placed_by(records))]
        case "wield":
            yield [steps.WieldStep(field(message, "slot", int))]
        case "join":
            privs = tuple(field(message, "privs", str, "").replace(",", " ").split())
            yield [player_steps.JoinStep(name, privs=privs or None)]
            if name != player.name:
                yield [player_steps.AsStep(name)]
        case "as":
            yield [player_steps.AsStep(name)]
        case "leave":
            yield [player_steps.LeaveStep()]
            if others := [each for each in game.world.players.values() if not each.has_left]:
                yield [player_steps.AsStep(others[0].name)]
        case "protect":
            yield [player_steps.ProtectStep(name)]
        case "grant" | "revoke":
            command: Step = steps.ChatStep(f"/{kind} {player.name} {name}")
            by_admin = player_steps.AsStep(ADMIN), command, player_steps.AsStep(player.name)
            yield from ([each] for each in ([command] if player.name == ADMIN else by_admin))
        case "step":
            yield from ([each] for each in _typed(name))
        case _:
            raise BadRequestError(f"`{kind}` cannot be done")


def _at_thing(
    message: Json, keys: tuple[str, ...], present: Sequence[Json], placed: dict[Position, str]
) -> Step:
    """Without `at`, it is one that is there already, or else a new one in a free place."""
    kind, name, how = message["kind"], field(message, "name", str), field(message, "how", str, "")
    there = {tuple(each["at"]): each for each in present if each["kind"] == kind}
    # A furnace has another name while it burns.
    alike = [at for at, each in there.items() if name in (each["name"], placed.get(at))]
    if "at" in message:
        # An entity may have walked on.
        alike = [at for at in there if list(at) == message["at"]] or alike * (kind == "entity")
        if not alike:
            raise FormspecError(f"`{name}` is no longer there")
    is_new = how == "add" or not alike
    place = _free_place(present) if is_new else alike[0]
    at, named = None if place == SPOT else place, name if is_new or kind == "entity" else None
    if how == "add" and kind == "entity":
        return steps.SpawnStep(name, at=at)
    if how == "dig":
        return steps.DigStep(at=at)
    return (steps.PunchStep if how == "punch" else steps.OpenStep)(named, at=at, keys=keys)


def _free_place(present: Sequence[Json]) -> Position:
    taken = {tuple(each["at"]) for each in present}
    if not (free := [each for each in _PLACES if each not in taken]):
        raise FormspecError("the floor is full; dig something, or type `place NODE at=X,Y,Z`")
    return free[0]


def _typed(text: str) -> list[Step]:
    lines, faults = read_steps(text)
    if faults:
        raise FormspecError(faults[0].message)
    return [line.step for line in lines if line.step]
