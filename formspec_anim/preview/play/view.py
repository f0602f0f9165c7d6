"""A page with the form that the server has open."""

from formspec_anim.film.film import Film, ops_at
from formspec_anim.form.form import Environment, LaidOutForm
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.story.player_steps import ProtectStep
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.play.actions import placed_by
from formspec_anim.preview.play.game import Game
from formspec_anim.preview.play.recorder import Recorder
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.view import NO_FORM, NOT_CLICKABLE, Moment
from formspec_anim.project.options import Options

_LONGEST_WAIT = _SURVEY_TIME = 1000  # milliseconds
_MOST_STEPS, _LONGEST_STEP = 200, 200


class PlayView(OpenView):
    """Its time is the game's, which passes only when the page says so."""

    def __init__(
        self, game: Game, recorder: Recorder, options: Options, problems: Problems
    ) -> None:
        super().__init__(game.screen.open, options)
        self.game, self._recorder, self._problems = game, recorder, problems
        self._described: tuple[LaidOutForm, Json] | None = None
        self._no_form = NO_FORM | problems.parts()
        self.follow(has_acted=True)

    def follow(self, *, has_acted: bool) -> None:
        """Shows what the player has open now."""
        screen, before = self.game.screen, self.open
        if screen.showing:
            self.open = screen.open
        elif self.open.form.source is not (nothing := screen.sent.form).source:
            self.open = OpenForm(nothing.source, Environment(self.client, nothing.layout.scene))
            self._recorder.closed()
        if self.open is not before:
            self.input.react(self.open, {"type": "resume"})
        if has_acted:
            self.game.look_around(placed_by(self._recorder.records))

    def react(self, event: Json) -> None:
        game, screen, has_acted = self.game, self.game.screen, False
        if not game.running:
            return
        with game.catching():
            if event.get("type") == "wait":
                has_acted = self._wait(field(event, "time", int))
            elif screen.showing:
                form, form.time = screen.open, screen.age
                self._recorder.before(form, event)
                messages = self.input.react(form, event)
                self._recorder.after(form, event, messages)
                if has_acted := bool(messages):
                    game.error = game.stop = ""
                screen.send(messages)
        self.follow(has_acted=has_acted)

    def _wait(self, time: int) -> bool:
        """Returns whether it is time to look at the world again."""
        if not 0 <= time <= _LONGEST_WAIT:
            raise BadRequestError("`time` is out of range")
        world, player = self.game.world, self.game.runner.player
        began, form = world.time, player.form
        try:
            self.game.screen.wait(time)
        finally:
            self._recorder.passed(world.time, busy=player.form is not form)
        return began // _SURVEY_TIME != world.time // _SURVEY_TIME

    def film(self) -> Film:
        film, age = super().film(), self.game.screen.age
        return film._replace(at=lambda _: film.at(age))

    def moment(self, time: int) -> Moment:
        age = self.game.screen.age if self.options.client_support else None
        return Moment(ops_at(self._display(self.open.state), age), None)

    def parts(self, *, playing: bool) -> Json:
        game = self.game
        parts: Json = {"things": game.things, "world": game.survey | self._history()}
        parts |= {"log": game.log(), "closed": not game.screen.showing}
        if game.error or game.stop:
            parts |= {"error": game.error or game.stop, "stopped": not game.error}
        if not game.screen.showing:
            return parts | NOT_CLICKABLE | {"form": self._no_form}
        return parts | {"form": self._outline(), **self._measure()[1], **self._input_parts()}

    def _history(self) -> Json:
        done = [each.step for each in self._recorder.records]
        owners = [each.name for each in done if isinstance(each, ProtectStep)]
        latest = [str(each)[:_LONGEST_STEP] for each in done[-_MOST_STEPS:]]
        return {"steps": latest, "count": len(done), "owner": "".join(owners[-1:])}

    def _outline(self) -> Json:
        """A stack that moves is no reason to describe the form again."""
        form, old = self.form, self._described
        if old and old[0].source is form.source:
            return old[1]
        shown = self._display(form.layout.state)
        self._bounds = shown.bounds
        self._described = form, self._outline_of(shown) | self._problems.of_played(form, shown)
        return self._described[1]
