"""Finding a story that shows a kept form again on a new server."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formspec_anim.playing.explore.actions import Story
from formspec_anim.playing.explore.controls import shape_of
from formspec_anim.playing.explore.entrances import JOIN
from formspec_anim.playing.explore.explorer import Explorer

_LONGEST = 150  # actions
_MOST_CUTS = 8  # tries to shorten a story that has needed earlier actions


class Sighting(NamedTuple):
    """A form that was on screen."""

    look: object
    ways: list[Story]  # the shortest first; it may have needed what the search did before


def sighting(explorer: Explorer) -> Sighting:
    ways = dict.fromkeys([tuple(explorer.trail), explorer.visit, tuple(explorer.history)])
    return Sighting(_look(explorer), [way for way in ways if 0 < len(way) <= _LONGEST])


def retold(explorer: Explorer, sightings: Mapping[str, Sighting]) -> Iterator[tuple[str, Story]]:
    """The forms with the shortest stories first. One that no story shows again is left out."""

    def shows(story: Story, look: object) -> bool:
        explorer.restart()
        explorer.entrance = JOIN
        return explorer.play(story) and _look(explorer) == look

    told = set[Story]()
    for name in sorted(sightings, key=lambda name: [*map(len, sightings[name].ways)]):
        look, ways = sightings[name]
        if story := next((way for way in ways if way not in told and shows(way, look)), None):
            if story is not ways[0]:
                starts = [at for at, action in enumerate(story) if at and action.kind == "open"]
                tails = (story[at:] for at in starts[::-1][:_MOST_CUTS])
                story = next((tail for tail in tails if shows(tail, look)), story)
            told.add(story)
            yield name, story


def _look(explorer: Explorer) -> object:
    """Equal for forms with the same controls and the same elements of the Lua."""
    if not (sent := explorer.server_form) or not (form := explorer.form):
        return None
    return shape_of(form.layout, sent, JOIN), explorer.written.shown_in(sent.text)
