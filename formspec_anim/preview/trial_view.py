"""A page that tries a named animation on a form."""

from formspec_anim.film.film import Film
from formspec_anim.film.named_animation import film_playing
from formspec_anim.playing.animations.performance import Performance
from formspec_anim.preview import describe, timeline
from formspec_anim.preview.form_view import FormView
from formspec_anim.preview.message import Json
from formspec_anim.preview.view import NOT_CLICKABLE, Moment
from formspec_anim.schedule.plan import Playback


class TrialView:
    """A form with a named animation playing on one of its elements."""

    def __init__(self, forms: FormView, element: str, performance: Performance) -> None:
        # A form from Lua or a recording brings a scene that its file's name does not lead to.
        self.options = forms.options._replace(beneath=forms.form.layout.scene)
        self._film = film_playing(forms.form.source, element, performance, self.options)
        self.client, self._cuts = self._film.client, self._film.play(Playback(loop=False)).cuts
        self._track = timeline.track_of([cut.duration for cut in self._cuts])
        times = timeline.timeline_of_trial(performance, self._track.period, element)
        outline = forms.parts(playing=False)["form"] | {"timeline": times}
        boxes = describe.boxes_of(forms.form, forms.form.layout.state)
        self._parts = NOT_CLICKABLE | {"form": outline, "boxes": boxes}

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            return Moment(self._film.fallback(), None)
        return Moment(self._cuts[self._track.frame_at(time)].ops(), self._track.next_change(time))

    def parts(self, *, playing: bool) -> Json:
        return self._parts

    def film(self) -> Film:
        return self._film
