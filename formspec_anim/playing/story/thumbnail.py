"""The first frame of a film, which is all that many pages show of it."""

from formspec_anim.playing.story.screen import Shot

_LENGTH = 20  # milliseconds: the shortest frame that a GIF can hold


def starting_at_rest(shots: list[Shot], untouched: Shot | None) -> list[Shot]:
    """The same film, but it starts with the first form, and without the pointer.

    `untouched` is the screen before the player's first input, if that came at once.
    """
    first = next((at for at, shot in enumerate(shots) if shot.showing), None)
    if first is None:
        return shots
    shot = shots[first]
    form = untouched if untouched and untouched.sent is shot.sent else shot
    rest = form._replace(state=form.state._replace(pointer=None))

    def instead_of(other: Shot, duration: int) -> Shot:
        cues = rest.cues if other.showing else rest.cues._replace(caption=other.cues.caption)
        return rest._replace(duration=duration, cues=cues)

    # Until the first form opens, the film shows it already, and not an empty picture.
    if first:
        return [*(instead_of(each, each.duration) for each in shots[:first]), *shots[first:]]
    if (rest.sent, rest.state) == (shot.sent, shot.state):
        return shots
    if shot.duration < 2 * _LENGTH:
        return [instead_of(shot, shot.duration), *shots[1:]]
    later = shot._replace(start=shot.start + _LENGTH, duration=shot.duration - _LENGTH)
    return [instead_of(shot, _LENGTH), later, *shots[1:]]
