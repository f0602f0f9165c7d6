"""Acts a whole story without drawing anything, and so finds all of its faults."""

from pathlib import Path
from typing import NamedTuple, TypeVar

from formspec_anim.base.diagnostics import Diagnostic, abridged, locate, visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.geometry import Point
from formspec_anim.base.limits import FRAMES
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.widget import Chooser, Widget
from formspec_anim.form.slots import slot_named
from formspec_anim.inputs.animations.library import load_library
from formspec_anim.inputs.animations.performance import missing_findings, resolve
from formspec_anim.inputs.animations.plain_text import spot_named
from formspec_anim.inputs.animations.reference import expanded, normalize, read_value
from formspec_anim.inputs.forms import Forms, LoadForms
from formspec_anim.inputs.options import Options
from formspec_anim.inputs.reading import read_source
from formspec_anim.inputs.story import forms
from formspec_anim.inputs.story.hand import GLIDE, KEY_DELAY, Hand
from formspec_anim.inputs.story.script import Step, StepError, Word, blaming, read_steps
from formspec_anim.inputs.story.stage import Shot, Stage
from formspec_anim.schedule.plan import STILL_DURATION

W = TypeVar("W", bound=Widget)
# The times among the options of `play`, and their keys in a reference.
_IN_SECONDS = {"for": "duration", "blend_in": "blend_in", "blend_out": "blend_out"}


class Acted(NamedTuple):
    path: Path
    client: Client
    shots: list[Shot]
    snapshots: dict[Path, Shot]
    shown: list[Forms]  # by each `show` step whose file could be read
    diagnostics: list[Diagnostic]  # of the story itself, and not of its forms

    def require_playable(self, options: Options) -> None:
        """If any step is faulty, raises an error that has a line for each fault."""
        if options.pointer or options.hover or options.pressed:
            raise FormspecError(
                "a story moves its own pointer: leave out --pointer, --hover, --pressed"
            )
        if errors := [each for each in self.diagnostics if each.severity == "error"]:
            raise FormspecError("\n".join(abridged(errors, _placed)))


def _placed(error: Diagnostic) -> str:
    return visible(f"{error.file}:{error.line}:{error.column}: {error.message}")


def act(story: Path, options: Options, load: LoadForms) -> Acted:
    """Acts as much as can be acted, and passes over the faulty steps."""
    source = read_source(story)
    steps, findings = read_steps(source.text)
    director = _Director(story, steps, options, load)
    diagnostics = locate([*findings, *director.act()], source)
    director.client.media.used.update(forms.inputs_of(story, steps))
    shown = list(director.shown.values())
    return Acted(
        story, director.client, director.stage.shots, director.snapshots, shown, diagnostics
    )


class _Director:
    def __init__(self, story: Path, steps: list[Step], options: Options, load: LoadForms) -> None:
        self._story, self._steps = story, steps
        self._findings: list[Finding] = []
        files: dict[Span, Forms] = {}
        for step in steps:
            if step.verb == "show" and not step.faulty:
                try:
                    with blaming(step.words[0].span):
                        files[step.span] = forms.forms_for(step, story, options, load)
                except StepError as error:
                    self._findings.append(error.finding)
        self.client = forms.client_for(story, (each.forms[0] for each in files.values()), options)
        self.shown = {span: forms.in_client(each, self.client) for span, each in files.items()}
        self.stage = Stage(reset_inputs=options.reset_inputs)
        self.snapshots: dict[Path, Shot] = {}

    def act(self) -> list[Finding]:
        needy = [step for step in self._steps if step.verb != "pointer"]
        if not needy or not (needy[0].verb == "show" or needy[0].faulty):
            span = needy[0].span if needy else Span(0, 0)
            self._findings.append(StepError("a story starts with `show FILE`", span).finding)
        showing = False  # the steps for a form that could not be read are passed over
        for step in self._steps:
            if step.verb == "show":
                showing = step.span in self.shown and self._attempt(step)
            elif (showing or step.verb == "pointer") and not step.faulty:
                self._attempt(step)
            if len(self.stage.shots) > FRAMES.most:
                return self._findings
        if showing:
            self._attempt(Step("wait", self._steps[-1].span, value=self._last_rest(needy)))
        return self._findings

    def _last_rest(self, steps: list[Step]) -> int:
        """Unless the story says how long its end lasts, it lets the viewer see it."""
        last = [step for step in steps if step.verb != "snapshot"][-1]
        shown = self.shown.get(last.span)
        if (last.verb == "wait" and last.value) or (shown and shown.forms[-1].duration):
            return 0
        ends = (player.end - self.stage.time for player in self.stage.playing.players.values())
        return max([0, *ends]) + STILL_DURATION

    def _attempt(self, step: Step) -> bool:
        try:
            with blaming(step.words[0].span if step.words else step.span):
                self._do(step, Hand(self.stage, step.options.get("in", GLIDE)))
        except StepError as error:
            self._findings.append(error.finding)
            return False
        while self.stage.started:
            performance, _ = self.stage.started.popitem()
            self._findings += missing_findings(performance, self.client.media, self._steps[0].span)
        return True

    def _do(self, step: Step, hand: Hand) -> None:
        stage, words, options = self.stage, step.words, step.options
        match step.verb:
            case "show":
                self._show(step)
            case "wait":
                stage.wait(step.value)
            case "pointer":
                stage.pointer_shown = step.value
            case "hover":
                hand.glide(self._point(words[0]))
            case "click":
                hand.click(self._point(words[0]) if words else None)
            case "press":
                for word in words:
                    hand.glide(self._point(word))
                hand.press()
            case "release":
                hand.release()
            case "type":
                box, delay = self._widget(step, EditBox), options.get("delay", KEY_DELAY)
                hand.type(box, step.value, delay, clear=options.get("clear", False))
            case "select":
                chooser = self._widget(step, Chooser)
                hand.select(chooser, self._entry(chooser, words[1]))
            case "toggle":
                table = self._widget(step, RowList)
                hand.toggle(table, self._entry(table, words[1]))
            case "scroll":
                hand.scroll(self._widget(step, Widget), step.value)
            case "put":
                slot = slot_named(stage.open.layout, stage.open.state, words[0].text)
                stage.open.restock({**stage.open.stacks, slot.address: step.value})
            case "play":
                self._play(step)
            case "stop":
                spot_named(stage.sent.spots, step.value)
                stage.playing.players[step.value].stop(stage.time)
            case "snapshot":
                self.snapshots[self._story.parent / step.value] = stage.shot()

    def _show(self, step: Step) -> None:
        library = load_library(forms.library_file(self._story, self._story.parent / step.value))
        for index, timed in enumerate(self.shown[step.span].forms):
            if index:
                self.stage.resend(timed)
            else:
                self.stage.show(timed, library, keep=step.options.get("keep", False))
            self.stage.wait(timed.duration)

    def _play(self, step: Step) -> None:
        (name, animation), stage = step.words, self.stage
        spot_named(stage.sent.spots, name.text)
        given = dict(step.options)
        for option, key in _IN_SECONDS.items():
            if option in given:
                given[key] = given.pop(option) / 1000
        with blaming(animation.span):
            normalized = normalize({**expanded(read_value(animation.text)), **given})
            performance = resolve(normalized.complete(), stage.playing.library)
        self._findings += [
            *(Finding("adjusted-value", "note", note, animation.span) for note in normalized.notes),
            *missing_findings(performance, self.client.media, animation.span),
        ]
        stage.playing.players[name.text].play(performance, stage.time)

    def _widget(self, step: Step, kind: type[W]) -> W:
        widget = self.stage.open.find(step.words[0].text, kind).widget
        if not isinstance(widget, kind):
            element = widget.element.node.name
            raise FormspecError(f"`{step.verb}` does not work on `{widget.name}`, a {element}[]")
        return widget

    def _point(self, word: Word) -> Point:
        layout, state = self.stage.open.layout, self.stage.open.state
        if word.kind == "SLOT":
            if (rect := slot_named(layout, state, word.text).rect).empty:
                raise FormspecError(f"`{word.text}` is not visible, so nothing can point at it")
            return rect.center
        if word.kind in ("WORD", "STRING"):
            return self.stage.open.point_at(word.text)
        across, down = map(float, word.text.replace("px", "").split(","))
        x, y = int(across), int(down)
        if word.kind == "PLACE":
            x, y = layout.grid.point((across, down))
            x, y = x + layout.rect.left, y + layout.rect.top
        if not layout.client.window.holds((x, y)):
            raise FormspecError(f"`{word.text}` is outside the window")
        return x, y

    def _entry(self, chooser: Chooser, word: Word) -> int:
        is_number = word.kind == "WORD" and word.text.isascii() and word.text.isdigit()
        with blaming(word.span):
            return self.stage.open.entry(chooser, int(word.text[:10]) if is_number else word.text)
