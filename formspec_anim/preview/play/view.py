"""A page with the form that the server has open."""

from pathlib import Path

from formspec_anim.film.film import ops_at
from formspec_anim.form.form import Environment, LaidOutForm
from formspec_anim.form.open_form import OpenForm
from formspec_anim.preview import problems
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.play.game import Game
from formspec_anim.preview.play.recorder import Recorder
from formspec_anim.preview.view import NO_FORM, NOT_CLICKABLE, Moment, lint_of
from formspec_anim.project.options import Options

_LONGEST_WAIT = 1000  # milliseconds


class PlayView(OpenView):
    """Its time is the game's, which passes only when the page says so."""

    def __init__(self, folder: Path, game: Game, recorder: Recorder, options: Options) -> None:
        super().__init__(game.screen.open, options)
        self.game, self._recorder, self._lint = game, recorder, lint_of(folder / "init.lua")
        self._described: tuple[LaidOutForm, Json] | None = None
        self.follow()

    def follow(self) -> None:
        screen = self.game.screen
        if screen.showing:
            self.open = screen.open
        elif self.open.form.source is not (nothing := screen.sent.form).source:
            self.open = OpenForm(nothing.source, Environment(self.client, nothing.layout.scene))
            self.input.react(self.open, {"type": "resume"})
            self._recorder.closed()

    def react(self, event: Json) -> None:
        game, screen = self.game, self.game.screen
        if not game.running:
            return
        with game.catching():
            if event.get("type") == "wait":
                if not 0 <= (time := field(event, "time", int)) <= _LONGEST_WAIT:
                    raise BadRequestError("`time` is out of range")
                self._recorder.wait(time)
                screen.wait(time)
            elif screen.showing:
                form, form.time = screen.open, screen.age
                self._recorder.before(form, event)
                messages = self.input.react(form, event)
                self._recorder.after(form, event, messages)
                if messages:
                    game.error = ""
                screen.send(messages)
        self.follow()

    def moment(self, time: int) -> Moment:
        age = self.game.screen.age if self.options.client_support else None
        return Moment(ops_at(self._display(self.open.state), age), None)

    def parts(self, *, playing: bool) -> Json:
        game = self.game
        parts = {"things": game.things, "log": game.log(), "closed": not game.screen.showing}
        if game.error:
            parts["error"] = game.error
        if not game.screen.showing:
            return parts | NOT_CLICKABLE | {"form": NO_FORM}
        return parts | {"form": self._outline(), **self._measure()[1], **self._input_parts()}

    def _outline(self) -> Json:
        """A stack that moves is no reason to describe the form again."""
        form, old = self.form, self._described
        if old and old[0].source is form.source:
            return old[1]
        shown = self._display(form.layout.state)
        self._bounds = shown.bounds
        found = problems.ordered(problems.of_form(form, shown, self._lint))
        self._described = form, self._outline_of(shown) | {"diagnostics": found}
        return self._described[1]
