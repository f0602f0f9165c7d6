"""What plays on one element over time, and how it blends."""

from collections.abc import Iterator
from typing import NamedTuple

from formspec_anim.playing.animations.performance import Performance, Prop

_BLEND_STEP = 40  # milliseconds for which one opacity lasts


class Layer(NamedTuple):
    texture: str
    opacity: float
    props: tuple[Prop, ...]
    gesture: bool


class Blend(NamedTuple):
    """An element's look at one instant."""

    own: float  # the opacity of its own picture
    layers: tuple[Layer, ...]  # from back to front


class _Play(NamedTuple):
    performance: Performance
    start: int
    end: int | None = None
    fade_from: int | None = None

    def weight(self, time: int) -> float:
        if self.end is not None and time >= self.end:
            return 0
        rising = _share(time - self.start, self.performance.blend_in)
        if self.end is None or self.fade_from is None or time < self.fade_from:
            return rising
        return min(rising, 1 - _share(time - self.fade_from, self.end - self.fade_from))

    def moments(self, time: int) -> Iterator[int]:
        """Times that include the next at which its look changes."""
        performance, elapsed = self.performance, time - self.start
        if (change := performance.next_change(elapsed)) is not None:
            yield self.start + change
        if elapsed < performance.blend_in:
            yield self.start + min(_next_step(elapsed), performance.blend_in)
        if self.fade_from is not None:
            yield self.fade_from + max(_next_step(time - self.fade_from), 0)
        yield self.end or 0
        yield self.start + (performance.length or 0)

    def over(self, time: int) -> bool:
        """Whether it has run its length."""
        length = self.performance.length
        return length is not None and time >= self.start + length

    def ended(self, time: int, fade: int = 0) -> "_Play":
        if self.end is not None and self.end <= time + fade:
            return self
        fades = self.fade_from is not None and self.fade_from <= time
        start = self.fade_from if fades else time if fade else None
        return self._replace(end=time + fade, fade_from=start)


def _share(elapsed: int, total: int) -> float:
    """How far a blend is, at the middle of the step that holds `elapsed`."""
    if elapsed >= total:
        return 1
    start = elapsed - elapsed % _BLEND_STEP
    return (start + min(start + _BLEND_STEP, total)) / 2 / total


def _next_step(elapsed: int) -> int:
    return elapsed - elapsed % _BLEND_STEP + _BLEND_STEP


def _started(performance: Performance, time: int) -> _Play:
    length = performance.length
    rests = not (performance.duration or performance.blend_out or performance.gesture)
    if length is None or rests:
        return _Play(performance, time)
    fade = min(performance.blend_out, length)
    return _Play(performance, time, time + length, time + length - fade if fade else None)


def _switched(plays: list[_Play], new: Performance | None, time: int) -> list[_Play]:
    """The old ones stay while the new one blends in, or else while they blend out."""
    plays = [play for play in plays if play.end is None or play.end > time]
    if new is None:
        return [play.ended(time, play.performance.blend_out) for play in plays]
    return [*(play.ended(time + new.blend_in) for play in plays), _started(new, time)]


class Animator:
    """Time only goes forward: ask about no time before the last change."""

    def __init__(self) -> None:
        self._ambient: list[_Play] = []
        self._plays: list[_Play] = []
        self._gestures: list[_Play] = []

    def play(self, performance: Performance, time: int) -> None:
        """A gesture replaces the gesture, and anything else all that was played."""
        if performance.gesture:
            self._gestures = _switched(self._gestures, performance, time)
        else:
            self._plays = _switched(self._plays, performance, time)
            self._gestures = _switched(self._gestures, None, time)

    def stop(self, time: int) -> None:
        self._plays = _switched(self._plays, None, time)
        self._gestures = _switched(self._gestures, None, time)

    def set_ambient(self, performance: Performance | None, time: int) -> None:
        """What the element's state plays. It lies under the rest, and shows when that is over."""
        self._ambient = _switched(self._ambient, performance, time)

    def blend_at(self, time: int) -> Blend:
        resting = [play for play in self._plays if play.over(time)]
        running = [play for play in self._plays if not play.over(time)]
        uncovered, layers = 1.0, []
        for play in reversed([*resting, *self._ambient, *running, *self._gestures]):
            weight, gesture = play.weight(time), play.performance.gesture
            if weight * uncovered:
                texture, props = play.performance.look_at(time - play.start)
                layers.append(Layer(texture, weight * uncovered, props, gesture))
            uncovered *= 1 if gesture else 1 - weight
        return Blend(uncovered, tuple(reversed(layers)))

    def next_change(self, time: int) -> int | None:
        """The first time after `time` at which the blend may differ."""
        plays = (*self._ambient, *self._plays, *self._gestures)
        live = (play for play in plays if play.end is None or play.end > time)
        return min((at for play in live for at in play.moments(time) if at > time), default=None)

    @property
    def end(self) -> int:
        """When all that was played has run its length. Loops do not count."""
        plays = (*self._plays, *self._gestures)
        ends = (play.end or play.start + (play.performance.length or 0) for play in plays)
        return max(ends, default=0)
