"""Runs a whole story without drawing anything, and so finds all of its faults."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic, locate, shortened, visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.limits import FRAMES
from formspec_anim.form.layout.client import Client
from formspec_anim.form.targets import UnknownTargetError
from formspec_anim.playing.animations.library import load_library
from formspec_anim.playing.animations.performance import missing_findings
from formspec_anim.playing.story import forms
from formspec_anim.playing.story.runner import StepRunner, playing
from formspec_anim.playing.story.screen import Screen, Shot
from formspec_anim.playing.story.script import (
    StoryLine,
    bad_step,
    needs_server,
    read_steps,
    show_steps,
)
from formspec_anim.playing.story.step import FieldError
from formspec_anim.playing.story.steps import ShowStep, WaitStep
from formspec_anim.playing.story.trace import write_trace
from formspec_anim.project.forms import Forms, LoadForms
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import STILL_DURATION
from formspec_anim.syntax.form_files import read_source

_BEFORE_A_FORM = ("pointer", "camera", "caption")  # the steps that may precede the first `show`


class StoryRun(NamedTuple):
    """The result of running a story: its shots, its forms and its faults."""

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
            raise FormspecError("\n".join(shortened(errors, _placed)), self.path, errors[0].line)


def _placed(error: Diagnostic) -> str:
    return visible(f"{error.file}:{error.line}:{error.column}: {error.message}")


def run_story(story: Path, options: Options, load: LoadForms) -> StoryRun:
    """Runs as many steps as it can, and skips the faulty steps."""
    source = read_source(story)
    lines, findings = read_steps(source.text)
    files: dict[Span, Forms] = {}
    for line, step in show_steps(lines):
        try:
            files[line.span] = forms.forms_for(step, story, options, load)
        except FormspecError as error:
            findings.append(line.fault(str(error)))
    media = forms.media_of(story, (each.forms[0] for each in files.values()), options)
    from_server: list[Forms] = []
    if needs_server(lines) and not findings:
        with playing(story, options, filmed=True, media=media) as runner:
            (run := StoryRunner(story, lines, files, runner)).run_on_server()
            from_server = runner.server_screen.forms_seen()
            runner.client.media.used.update(runner.player.world.code_files)
    else:
        screen = Screen(forms.client_for(media, options), reset_inputs=options.reset_inputs)
        run = StoryRunner(story, lines, files, runner := StepRunner(screen))
        if not needs_server(lines):
            run.run_without_server()
        write_trace(options, screen.events)
    runner.client.media.used.update(forms.inputs_of(story, lines))
    shown = [*run.shown.values(), *from_server]
    diagnostics = locate(findings + run.findings, source)
    return StoryRun(story, runner.client, runner.film(), run.snapshots, shown, diagnostics)


class StoryRunner:
    """Runs the lines of a story's file, and turns their errors into findings."""

    line: StoryLine  # the one that is running

    def __init__(
        self, path: Path, lines: list[StoryLine], files: dict[Span, Forms], runner: StepRunner
    ) -> None:
        self.path, self._lines, self.runner = path, lines, runner
        self.findings: list[Finding] = []
        self.shown = {span: forms.in_client(each, runner.client) for span, each in files.items()}
        self.snapshots: dict[Path, Shot] = {}

    @property
    def screen(self) -> Screen:
        return self.runner.screen

    def run_without_server(self) -> None:
        first = next((line for line in self._lines if line.verb not in _BEFORE_A_FORM), None)
        if not first or (first.step and first.verb != "show"):
            message = (
                "a story starts with `show FILE`, or with `chat`, `open`, `use` or `inventory`"
            )
            self.findings.append(bad_step(message, first.span if first else Span(0, 0)))
        showing = False  # the steps for a form that could not be read are skipped
        for line in self._lines:
            if line.verb == "show":
                showing = line.span in self.shown and self._attempt(line)
            elif showing or line.verb in _BEFORE_A_FORM:
                self._attempt(line)
            if len(self.screen.shots) > FRAMES.most:
                return
        if showing:
            self._rest()

    def run_on_server(self) -> None:
        """Each step builds on those before it, so the first that fails ends the story."""
        if all(map(self._attempt, self._lines)):
            self._rest()

    def show(self, step: ShowStep) -> None:
        library = load_library(forms.library_file(self.path, self.path.parent / step.file))
        for index, timed in enumerate(self.shown[self.line.span].forms):
            if index:
                self.screen.resend(timed)
            else:
                self.screen.show(timed, library, keep=step.keep)
            self.screen.wait(timed.duration)

    def _rest(self) -> None:
        """Lets the viewer see the end, unless the story says how long that lasts."""
        last = [line for line in self._lines if line.verb not in ("pointer", "snapshot")][-1]
        shown, screen = self.shown.get(last.span), self.screen
        waits = isinstance(last.step, WaitStep) and last.step.milliseconds
        if not (waits or (shown and shown.forms[-1].duration)):
            ends = (each.end - screen.time for each in screen.animations.animators.values())
            rest = WaitStep(max([0, *ends]) + STILL_DURATION)
            self._attempt(StoryLine(rest.verb, self._lines[-1].span, rest))
        cuts = [line for line in self._lines if line.verb == "camera"]
        if cuts and not screen.shots:
            self.findings.append(cuts[-1].fault("nothing is filmed; add `camera on` and a `wait`"))

    def _attempt(self, line: StoryLine) -> bool:
        self.line = line
        try:
            if line.step:
                line.step.run_in_story(self)
        except FormspecError as error:
            lists_names = isinstance(error, UnknownTargetError) and not error.has_hint
            names = self.runner.names_hint() if lists_names and self.screen.has_server else ""
            message = "; ".join(filter(None, [str(error), names]))
            field = error.field if isinstance(error, FieldError) else ""
            self.findings.append(line.fault(message, field))
            return False
        while self.screen.started:
            performance, _ = self.screen.started.popitem()
            media = self.runner.client.media
            self.findings += missing_findings(performance, media, self._lines[0].span)
        return True
