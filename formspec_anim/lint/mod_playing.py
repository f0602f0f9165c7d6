"""How the formspec_anim mod will play an element of its dialect."""

from math import gcd
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.layout.arrange import read_header
from formspec_anim.form.one_shot import one_shot_of
from formspec_anim.lint.subject import Subject
from formspec_anim.media.textures.syntax import files_in

_LONGEST_LOOP = 16_384  # pixels
# The mod does not work out the size of a texture after these.
_UNFOLLOWED = ("[png:", "[crack", "[inventorycube", "[applyfiltersformesh", "^[fill")
_SMALLER = "use smaller or fewer frames, of one duration"


class Playing(NamedTuple):
    element: ModAnimation
    obstacle: str = ""  # why the client cannot play it by itself
    advice: str = ""
    notes: tuple[str, ...] = ()  # on one that the client plays


def playings(subject: Subject) -> list[Playing]:
    return [_playing(subject, each) for each in subject.each(ModAnimation) if each.clip.frames > 1]


def _playing(subject: Subject, element: ModAnimation) -> Playing:
    if subject.client is not None and subject.client < 2:
        return Playing(element, f"5.{subject.client} has no animated_image[]")
    playing = _by_its_frames(subject, element)
    if playing.obstacle or not subject.shared(_may_be_reordered):
        return playing
    return Playing(
        element,
        "below formspec_version[3] it would be drawn in another order, if anything is near it",
        "declare formspec_version[3], with real_coordinates[false] after size[] to keep the layout",
    )


def _may_be_reordered(subject: Subject) -> bool:
    """The mod guesses at overlaps without laying the form out, so any neighbour may count."""
    header = read_header(subject.elements)[0]
    return header.size is not None and header.version < 3 and len(subject.layout.widgets) > 1


def _by_its_frames(subject: Subject, element: ModAnimation) -> Playing:
    clip, store = element.clip, subject.layout.client.textures
    textures = [clip.texture_of(frame) for frame in range(clip.frames)]
    frames = []
    for image, problems in map(store.get, textures):
        if image is None or problems:  # other rules tell of that
            return Playing(element)
        frames.append(image)
    resize = "end the texture with ^[resize:{}x{}".format(*frames[0].size)
    if len({each.size for each in frames}) > 1:
        return Playing(element, "its frames differ in size", resize)
    if not _has_known_size(textures[0]):
        return Playing(element, "the server cannot tell the size of its frames", resize)
    durations, (width, height) = clip.each_duration, frames[0].size
    if element.oneshot:
        try:
            return Playing(element, notes=one_shot_of(frames, durations).notes)
        except FormspecError as error:
            return Playing(element, str(error), f"{_SMALLER}, and a last frame that is opaque")
    if (side := max(width, height * sum(durations) // gcd(*durations))) > _LONGEST_LOOP:
        return Playing(element, f"its strip would be {side:,} pixels long", _SMALLER)
    return Playing(element)


def _has_known_size(texture: str) -> bool:
    if "^[resize:" in texture or texture.startswith("[combine:"):
        return True
    is_png = all(name.endswith(".png") for name, _ in files_in(texture))
    return is_png and not any(each in texture for each in _UNFOLLOWED)
