"""What plays on each element of a story's form."""

from collections import defaultdict
from collections.abc import Iterator

from formspec_anim.form.elements.animated import AnimatedImage
from formspec_anim.form.layout.widget import View
from formspec_anim.playing.animations.animator import Animator
from formspec_anim.playing.animations.library import Library
from formspec_anim.playing.animations.performance import Performance, resolve
from formspec_anim.playing.story.forms import Blends, SentForm

# The first that applies is played.
_RESERVED = ("pressed", "hovered", "focused", "idle")


class Animations:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.animators: defaultdict[str, Animator] = defaultdict(Animator)
        self._activities: dict[str, str | None] = {}

    def follow(
        self, sent: SentForm, views: list[View], down: bool, time: int
    ) -> Iterator[Performance]:
        """Starts the reserved activity of each element whose state changed, and yields it."""
        named = (name.partition("@") for name in self.library.activities)
        if not (targets := {target for state, _, target in named if state in _RESERVED}):
            return
        by_key = {view.widget.key: view for view in views}
        for name, spot in sent.spots.items():
            has_one = name in targets or "" in targets
            activity = self._activity_of(name, by_key[spot.widget.key], down) if has_one else None
            if activity != self._activities.get(name):
                self._activities[name] = activity
                performance = resolve({"activity": activity}, self.library) if activity else None
                self.animators[name].set_ambient(performance, time)
                yield from filter(None, [performance])

    def _activity_of(self, name: str, view: View, down: bool) -> str | None:
        widget = view.widget
        # The client lets the pointer through pictures, but here they too can be pointed at.
        over = view.hovered if widget.solid else view.clip.holds(view.pointer)
        states = (view.held if widget.solid else over and down, over, view.focused, True)
        common = widget.role == "button" or isinstance(widget.element, AnimatedImage)
        names = (
            each
            for reserved, applies in zip(_RESERVED, states, strict=True)
            for each in (f"{reserved}@{name}", reserved)[: (1 + common) * applies]
        )
        return next((each for each in names if each in self.library.activities), None)

    def blends_at(self, sent: SentForm, time: int) -> Blends:
        blends = ((name, animator.blend_at(time)) for name, animator in self.animators.items())
        return tuple((name, blend) for name, blend in blends if blend.layers and name in sent.spots)

    def changes(self, time: int) -> Iterator[int | None]:
        return (animator.next_change(time) for animator in self.animators.values())
