"""Runs a whole story without drawing anything, and so finds all of its faults."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic, locate, shortened, visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.limits import FRAMES
from formspec_anim.form.layout.client import Client
from formspec_anim.playing.animations.library import load_library
from formspec_anim.playing.animations.performance import missing_findings, resolve
from formspec_anim.playing.animations.plain_text import spot_named
from formspec_anim.playing.animations.reference import expanded, normalize, read_value
from formspec_anim.playing.story import forms
from formspec_anim.playing.story.driver import Driver, playing
from formspec_anim.playing.story.script import (
    Step,
    StepError,
    blaming,
    needs_server,
    read_steps,
)
from formspec_anim.playing.story.stage import Shot, Stage
from formspec_anim.playing.story.trace import write_trace
from formspec_anim.project.forms import Forms, LoadForms
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import STILL_DURATION
from formspec_anim.syntax.form_files import read_source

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
            raise FormspecError("\n".join(shortened(errors, _placed)))


def _placed(error: Diagnostic) -> str:
    return visible(f"{error.file}:{error.line}:{error.column}: {error.message}")


def act(story: Path, options: Options, load: LoadForms) -> Acted:
    """Runs as many steps as it can, and skips the faulty steps."""
    source = read_source(story)
    steps, findings = read_steps(source.text)
    files: dict[Span, Forms] = {}
    for step in steps:
        if step.verb == "show" and not step.faulty:
            try:
                with blaming(step.words[0].span):
                    files[step.span] = forms.forms_for(step, story, options, load)
            except StepError as error:
                findings.append(error.finding)
    media = forms.media_of(story, (each.forms[0] for each in files.values()), options)
    served = needs_server(steps)
    if served and not findings:
        with playing(story, options, filmed=True, media=media) as driver:
            director = _Director(story, steps, files, driver)
            findings += director.act_on_server()
    else:
        stage = Stage(forms.client_for(media, options), reset_inputs=options.reset_inputs)
        director = _Director(story, steps, files, driver := Driver(stage))
        findings += [] if served else director.act()
        write_trace(options, stage.events)
    driver.client.media.used.update(forms.inputs_of(story, steps))
    shown = [*director.shown.values(), *director.served]
    diagnostics = locate(findings, source)
    return Acted(story, driver.client, driver.stage.shots, director.snapshots, shown, diagnostics)


class _Director:
    def __init__(
        self, story: Path, steps: list[Step], files: dict[Span, Forms], driver: Driver
    ) -> None:
        self._story, self._steps, self._driver = story, steps, driver
        self._findings: list[Finding] = []
        self.client, self.stage = driver.client, driver.stage
        self.shown = {span: forms.in_client(each, self.client) for span, each in files.items()}
        self.served: list[Forms] = []
        self.snapshots: dict[Path, Shot] = {}

    def act(self) -> list[Finding]:
        need_a_form = [step for step in self._steps if step.verb != "pointer"]
        if not need_a_form or not (need_a_form[0].verb == "show" or need_a_form[0].faulty):
            span = need_a_form[0].span if need_a_form else Span(0, 0)
            message = (
                "a story starts with `show FILE`, or with `chat`, `open`, `use` or `inventory`"
            )
            self._findings.append(StepError(message, span).finding)
        showing = False  # the steps for a form that could not be read are skipped
        for step in self._steps:
            if step.verb == "show":
                showing = step.span in self.shown and self._attempt(step)
            elif (showing or step.verb == "pointer") and not step.faulty:
                self._attempt(step)
            if len(self.stage.shots) > FRAMES.most:
                return self._findings
        if showing:
            self._rest()
        return self._findings

    def act_on_server(self) -> list[Finding]:
        """Each step builds on those before it, so the first that fails ends the story."""
        if all(map(self._attempt, self._steps)):
            self._rest()
        elif "no element named" in (fault := self._findings[-1]).message:
            parts = fault.message, "" if fault.message.endswith("?") else self._driver.names_hint()
            self._findings[-1] = fault._replace(message="; ".join(filter(None, parts)))
        self.served = self._driver.served.forms_seen()
        self.client.media.used.update(self._driver.session.setup.code_files())
        return self._findings

    def _rest(self) -> None:
        steps = [step for step in self._steps if step.verb != "pointer"]
        self._attempt(Step("wait", self._steps[-1].span, value=self._last_rest(steps)))

    def _last_rest(self, steps: list[Step]) -> int:
        """Unless the story says how long its end lasts, it lets the viewer see it."""
        last = [step for step in steps if step.verb != "snapshot"][-1]
        shown = self.shown.get(last.span)
        if (last.verb == "wait" and last.value) or (shown and shown.forms[-1].duration):
            return 0
        ends = (each.end - self.stage.time for each in self.stage.animations.animators.values())
        return max([0, *ends]) + STILL_DURATION

    def _attempt(self, step: Step) -> bool:
        try:
            with blaming(step.words[0].span if step.words else step.span):
                self._do(step)
        except StepError as error:
            self._findings.append(error.finding)
            return False
        while self.stage.started:
            performance, _ = self.stage.started.popitem()
            self._findings += missing_findings(performance, self.client.media, self._steps[0].span)
        return True

    def _do(self, step: Step) -> None:
        stage = self.stage
        match step.verb:
            case "show":
                self._show(step)
            case "play":
                self._play(step)
            case "stop":
                spot_named(stage.sent.spots, step.value)
                stage.animations.animators[step.value].stop(stage.time)
            case "snapshot":
                self.snapshots[self._story.parent / step.value] = stage.shot()
            case _:
                self._driver.do(step)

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
            performance = resolve(normalized.complete(), stage.animations.library)
        self._findings += [
            *(Finding("adjusted-value", "note", note, animation.span) for note in normalized.notes),
            *missing_findings(performance, self.client.media, animation.span),
        ]
        stage.animations.animators[name.text].play(performance, stage.time)
