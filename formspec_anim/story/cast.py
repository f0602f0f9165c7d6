"""What plays on each element of a story's form."""

from collections import defaultdict
from collections.abc import Iterator

from formspec_anim.anim.library import Library
from formspec_anim.anim.performance import Performance, resolve
from formspec_anim.anim.player import Player
from formspec_anim.elements.animated import AnimatedImage
from formspec_anim.layout.state import State
from formspec_anim.layout.views import views_of
from formspec_anim.layout.widget import View
from formspec_anim.story.pages import Blends, Page

# The first that applies is played.
_RESERVED = ("pressed", "hovered", "focused", "idle")


class Cast:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.players: defaultdict[str, Player] = defaultdict(Player)
        self._activities: dict[str, str | None] = {}

    def follow(self, page: Page, state: State, down: bool, time: int) -> Iterator[Performance]:
        """Starts the reserved activity of each element whose state changed, and yields it."""
        if not any(name.partition("@")[0] in _RESERVED for name in self.library.activities):
            return
        views = {view.widget.key: view for view in views_of(page.form.layout, state)}
        for name, spot in page.spots.items():
            activity = self._activity_of(name, views[spot.widget.key], down)
            if activity != self._activities.get(name):
                self._activities[name] = activity
                performance = resolve({"activity": activity}, self.library) if activity else None
                self.players[name].set_ambient(performance, time)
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

    def blends_at(self, page: Page, time: int) -> Blends:
        blends = ((name, player.blend_at(time)) for name, player in self.players.items())
        return tuple((name, blend) for name, blend in blends if blend.layers and name in page.spots)

    def changes(self, time: int) -> Iterator[int | None]:
        return (player.next_change(time) for player in self.players.values())
