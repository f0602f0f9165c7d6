"""The steps for other players, and for what only a changed client can send."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.form.messages import Address
from formspec_anim.playing.story import values
from formspec_anim.playing.story.step import Step, blaming

if TYPE_CHECKING:
    from formspec_anim.playing.story.runner import StepRunner

LONG_TEXT = "long text " * 15_000  # the server takes up to 640 kB of fields


class JoinStep(Step, server=True, player=False):
    """Lets another player join, or one who has left come back."""

    name: values.PlayerName
    _: KW_ONLY
    privs: values.Privileges | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.join(self.name, self.privs)


class AsStep(Step, server=True, player=False):
    """Makes the next steps those of this player."""

    name: values.PlayerName

    def run(self, runner: "StepRunner") -> None:
        runner.turn_to(self.name)


class LeaveStep(Step, server=True):
    """Disconnects the player."""

    def run(self, runner: "StepRunner") -> None:
        runner.player.leave()


class ProtectStep(Step, server=True, player=False):
    """Gives the whole area to one player, or with "" to nobody."""

    name: values.OwnerName

    def run(self, runner: "StepRunner") -> None:
        runner.player.ask("protect", name=self.name)


class SendStep(Step, server=True):
    """Sends exactly these fields: for the open form, the node `at` a place, or a named `form`."""

    texts: values.FieldTexts
    _: KW_ONLY
    at: values.NodePosition | None = None
    form: values.Name | None = None
    long: values.Name | None = None  # one more field, which gets LONG_TEXT

    def run(self, runner: "StepRunner") -> None:
        name, node = self.form or "", self.at
        if self.form is None and node is None:
            runner.retrying(runner.require_form)
            if (shown := runner.player.form) is None:
                raise FormspecError("this form is a file's, so no mod would get the fields")
            name, node = shown.name, shown.node
        runner.player.send_fields(self.sent(), name, node)

    def sent(self) -> dict[str, str]:
        fields = dict(text.split("=", 1) for text in self.texts)
        return fields if self.long is None else {**fields, self.long: LONG_TEXT}


class MoveStep(Step, server=True):
    """Asks the server to move a stack, whether or not the form shows the lists."""

    source: values.SlotText
    target: values.SlotText
    _: KW_ONLY
    count: values.Whole = 0

    def run(self, runner: "StepRunner") -> None:
        source = _address(runner, self.source)
        with blaming("target"):
            target = _address(runner, self.target)
        runner.player.move(source, target, min(self.count, 65535))


def _address(runner: "StepRunner", slot: str) -> Address:
    """Any slot that exists. `context` is the open form's node, or else the one in front."""
    from formspec_anim.playing.server.joined_player import SPOT

    player, (name, number) = runner.player, slot[:-1].split("[")
    location, _, name = name.rpartition(":")
    node = (player.form and player.form.context) or "nodemeta:{},{},{}".format(*SPOT)
    spelled = {"context": node, "current_name": node, f"player:{player.name}": "current_player"}
    shown = player.form.scene["inventories"] if player.form else ()
    wanted = [location] if location else ["current_player", "context", *shown]
    holders = dict.fromkeys(spelled.get(each, each) for each in wanted)
    lists = {each: dict(player.ask("list_sizes", location=each)["sizes"]) for each in holders}
    found = [each for each in lists if name in lists[each]]
    if not found:
        hint = did_you_mean(name, sorted({each for sizes in lists.values() for each in sizes}))
        raise FormspecError(f"there is no list `{name}`{location and f' in `{location}`'}{hint}")
    if found[1:]:
        choices = " or ".join(f"`{each}:{slot}`" for each in found)
        raise FormspecError(f"several lists are named `{name}`; write {choices}")
    if not 1 <= int(number) <= (size := lists[found[0]][name]):
        raise FormspecError(f"`{name}` has slots 1 to {size}, and not {number}")
    return Address(found[0], name, int(number) - 1)
