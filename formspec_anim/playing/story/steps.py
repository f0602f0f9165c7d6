"""The steps of one honest player. docs/reference/stories.md is their manual."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Any, cast

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.findings import Finding
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.state import MouseButton
from formspec_anim.form.layout.widget import Chooser, Widget
from formspec_anim.form.slots import slot_named
from formspec_anim.playing.animations.performance import missing_findings, resolve
from formspec_anim.playing.animations.plain_text import spot_named
from formspec_anim.playing.animations.reference import expanded, normalize, read_value
from formspec_anim.playing.story import values
from formspec_anim.playing.story.step import Step, blaming

if TYPE_CHECKING:
    from formspec_anim.playing.story.runner import StepRunner
    from formspec_anim.playing.story.story_run import StoryRunner


class ShowStep(Step):
    """Shows the form in a file."""

    file: values.File
    _: KW_ONLY
    scene: values.File | None = None
    keep: values.Flag = False
    duration: values.Milliseconds | None = None
    form: values.Whole | None = None
    call: values.Name | None = None
    args: values.Arguments | None = None

    def run_in_story(self, story: "StoryRunner") -> None:
        story.show(self)


class WaitStep(Step, form=False, player=False):
    """Lets time pass."""

    milliseconds: values.Milliseconds

    def run(self, runner: "StepRunner") -> None:
        runner.screen.wait(self.milliseconds)


class PointerStep(Step, form=False, player=False):
    """Shows or hides the mouse pointer in pictures."""

    shown: values.Visibility

    def run(self, runner: "StepRunner") -> None:
        runner.screen.pointer_shown = self.shown


class HoverStep(Step, form=False):
    """Moves the pointer to a target."""

    name: values.Target
    _: KW_ONLY
    glide: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.input(self.glide).glide(runner.point(self.name))


class ClickStep(Step):
    """Clicks on a target, or where the pointer is."""

    name: values.Target | None = None
    _: KW_ONLY
    glide: values.Milliseconds | None = None
    button: values.Button | None = None
    shift: values.Flag = False
    double: values.Flag = False

    def run(self, runner: "StepRunner") -> None:
        point = None if self.name is None else runner.point(self.name)
        button = cast(MouseButton, self.button or "left")
        runner.input(self.glide).click(point, button, self.shift, self.double)


class PressStep(Step):
    """Holds a mouse button down."""

    name: values.Target | None = None
    _: KW_ONLY
    glide: values.Milliseconds | None = None
    button: values.Button | None = None
    shift: values.Flag = False

    def run(self, runner: "StepRunner") -> None:
        if self.name is not None:
            runner.input(self.glide).glide(runner.point(self.name))
        runner.input().press(cast(MouseButton, self.button or "left"), self.shift)


class ReleaseStep(Step, form=False):
    """Lets the mouse button go."""

    def run(self, runner: "StepRunner") -> None:
        runner.input().release()


class TypeStep(Step):
    """Clicks into a field, and types a text."""

    name: values.Name
    text: values.Text
    _: KW_ONLY
    glide: values.Milliseconds | None = None
    delay: values.Milliseconds | None = None
    clear: values.Flag = False

    def run(self, runner: "StepRunner") -> None:
        box = runner.widget(self, self.name, EditBox)
        runner.input(self.glide, self.delay).type(box, self.text, clear=self.clear)


class WriteStep(Step):
    """Types a text wherever the focus is."""

    text: values.Text
    _: KW_ONLY
    delay: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.input(delay=self.delay).write(self.text)


class KeyStep(Step):
    """Presses a key, such as `enter` or `ctrl+a`."""

    name: values.KeyName

    def run(self, runner: "StepRunner") -> None:
        runner.input().key(self.name)


class WheelStep(Step):
    """Turns the mouse wheel over a target."""

    name: values.Target
    notches: values.Notches
    _: KW_ONLY
    glide: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.input(self.glide).wheel(runner.point(self.name), self.notches)


class SelectStep(Step):
    """Chooses a tab, an entry or a row, by its number or its text."""

    name: values.Name
    entry: values.Entry
    _: KW_ONLY
    glide: values.Milliseconds | None = None
    double: values.Flag = False

    def run(self, runner: "StepRunner") -> None:
        chooser = runner.widget(self, self.name, Chooser)
        with blaming("entry"):
            index = runner.screen.open.entry(chooser, self.entry)
        runner.input(self.glide).select(chooser, index, self.double)


class ToggleStep(Step):
    """Opens or closes a row of a tree."""

    name: values.Name
    row: values.Row
    _: KW_ONLY
    glide: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        table = runner.widget(self, self.name, RowList)
        with blaming("row"):
            index = runner.screen.open.entry(table, self.row)
        runner.input(self.glide).toggle(table, index)


class ScrollStep(Step):
    """Moves a scrollbar, or scrolls an element that has one."""

    name: values.Name
    position: values.ScrollPosition
    _: KW_ONLY
    glide: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.input(self.glide).scroll(runner.widget(self, self.name, Widget), self.position)


class PutStep(Step):
    """Puts an item into a slot."""

    slot: values.SlotText
    item: values.ItemString

    def run(self, runner: "StepRunner") -> None:
        form = runner.screen.open
        runner.screen.put(slot_named(form.layout, form.state, self.slot).address, self.item)


class PlayStep(Step):
    """Plays an animation on an element."""

    name: values.Name
    animation: values.Animation
    _: KW_ONLY
    duration: values.Milliseconds | None = None
    blend_in: values.Milliseconds | None = None
    blend_out: values.Milliseconds | None = None
    speed: values.Number | None = None
    seed: values.Whole | None = None
    oneshot: values.Flag | None = None
    skip_intro: values.Flag | None = None

    def run_in_story(self, story: "StoryRunner") -> None:
        screen = story.screen
        spot_named(screen.sent.spots, self.name)
        given = {
            key: value / 1000 if key in ("duration", "blend_in", "blend_out") else value
            for key, value in vars(self).items()
            if value is not None and key not in ("name", "animation")
        }
        with blaming("animation"):
            normalized = normalize({**expanded(read_value(self.animation)), **given})
            performance = resolve(normalized.complete(), screen.animations.library)
        span = story.line.spans["animation"]
        story.findings += [
            *(Finding("adjusted-value", "note", note, span) for note in normalized.notes),
            *missing_findings(performance, story.runner.client.media, span),
        ]
        screen.animations.animators[self.name].play(performance, screen.time)


class StopStep(Step):
    """Stops the animation on an element."""

    name: values.Name

    def run_in_story(self, story: "StoryRunner") -> None:
        spot_named(story.screen.sent.spots, self.name)
        story.screen.animations.animators[self.name].stop(story.screen.time)


class SnapshotStep(Step):
    """Saves a picture of this instant."""

    file: values.PngFile

    def run_in_story(self, story: "StoryRunner") -> None:
        story.snapshots[story.path.parent / self.file] = story.screen.shot()


class ExpectStep(Step, form=False, player=False):
    """Fails unless the form, or the chat, shows a text. With `absent`, fails if it does."""

    text: values.Text
    _: KW_ONLY
    where: values.Where = "form"
    absent: values.Flag = False

    def run(self, runner: "StepRunner") -> None:
        if not self.absent:
            runner.retrying(lambda: self._require(runner))
        elif found := self._matches(self._texts(runner)):
            raise FormspecError(f"the {self.where} shows `{self.text}`, in `{found[0][:60]}`")

    def _texts(self, runner: "StepRunner") -> list[str]:
        if self.where == "chat":
            return [runner.client.plain(line) for line in reversed(runner.player.chat_lines)]
        return runner.screen.open.texts() if runner.screen.showing else []

    def _matches(self, texts: list[str]) -> list[str]:
        return [each for each in texts if " ".join(self.text.split()) in " ".join(each.split())]

    def _require(self, runner: "StepRunner") -> None:
        if self.where == "form":
            runner.require_form()
        if not self._matches(texts := self._texts(runner)):
            shown = ", ".join(f"`{each[:60]}`" for each in list(dict.fromkeys(texts))[:20])
            hint = did_you_mean(self.text, texts) or f"; it shows {shown or 'no text'}"
            raise FormspecError(f"the {self.where} does not show `{self.text}`{hint}")


class ChatStep(Step, server=True):
    """Sends a chat line or a command."""

    text: values.Text

    def run(self, runner: "StepRunner") -> None:
        with runner.awaiting_form():
            runner.player.chat(self.text)


class InventoryStep(Step, server=True):
    """Opens the player's inventory."""

    def run(self, runner: "StepRunner") -> None:
        runner.close_form()
        runner.player.open_inventory()


class PlaceStep(Step, server=True):
    """Places a node."""

    node: values.NodeName
    _: KW_ONLY
    at: values.NodePosition | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.player.place(self.node, self.at)


class SpawnStep(Step, server=True):
    """Adds an entity in front of the player."""

    entity: values.EntityName
    _: KW_ONLY
    at: values.NodePosition | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.player.spawn(self.entity, self.at)


class OpenStep(Step, server=True):
    """Right-clicks a node or an entity, and adds it first if it is not there."""

    node: values.ThingName | None = None
    _: KW_ONLY
    at: values.NodePosition | None = None
    keys: values.HeldKeys = ()

    def run(self, runner: "StepRunner") -> None:
        player, entity = runner.player, _bring(runner, self.node, self.at)
        with runner.awaiting_form():
            if entity:
                player.click_entity(entity, self.at, "right", self.keys)
            else:
                player.open(self.at, self.keys)
        if not (player.form or entity):  # the node may have got its form meanwhile
            player.open(self.at, self.keys, click=False)


class PunchStep(Step, server=True):
    """Left-clicks a node or an entity, and adds it first if it is not there."""

    node: values.ThingName | None = None
    _: KW_ONLY
    at: values.NodePosition | None = None
    keys: values.HeldKeys = ()

    def run(self, runner: "StepRunner") -> None:
        if entity := _bring(runner, self.node, self.at):
            runner.player.click_entity(entity, self.at, "left", self.keys)
        else:
            runner.player.punch(self.at, self.keys)


def _bring(runner: "StepRunner", name: str | None, at: values.NodePosition | None) -> str | None:
    """Gets a node or an entity ready for a click. Returns the name if it is an entity's."""
    runner.close_form()
    if name is None:
        return None
    is_entity = (player := runner.player).is_entity(name)
    (player.spawn if is_entity else player.place)(name, at, keep=True)
    player.leave_form()
    return name if is_entity else None


class DigStep(Step, server=True):
    """Digs a node, unless the mods forbid it."""

    _: KW_ONLY
    at: values.NodePosition | None = None

    def run(self, runner: "StepRunner") -> None:
        runner.close_form()
        runner.player.dig(self.at)


class WieldStep(Step, server=True):
    """Chooses a slot of the hotbar."""

    slot: values.Whole

    def run(self, runner: "StepRunner") -> None:
        runner.player.wield(self.slot)


class UseStep(Step, server=True):
    """Wields an item, and clicks with it."""

    item: values.ItemName
    _: KW_ONLY
    button: values.Side | None = None
    at: values.NodePosition | None = None
    keys: values.HeldKeys = ()

    def run(self, runner: "StepRunner") -> None:
        runner.close_form()
        with runner.awaiting_form():
            runner.player.use(self.item, self.button or "left", self.at, self.keys)


class GiveStep(Step, server=True):
    """Adds an item to the player's inventory."""

    item: values.ItemString

    def run(self, runner: "StepRunner") -> None:
        runner.player.give(self.item)


class LuaStep(Step, server=True, player=False):
    """Runs Lua on the server. Returns the code's value, as far as JSON can hold it."""

    code: values.Code

    def run(self, runner: "StepRunner") -> Any:
        return runner.player.lua(self.code)
