"""How the formspec_anim mod will play an element of its dialect."""

from math import gcd
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.arrange import read_header
from formspec_anim.form.layout.client import Client
from formspec_anim.form.one_shot import one_shot_of
from formspec_anim.media.textures.syntax import files_in, has_files

_LONGEST_LOOP = 16_384  # pixels
# The mod does not work out the size of a texture after these.
_UNFOLLOWED = ("[png:", "[crack", "[inventorycube", "[applyfiltersformesh", "^[fill")
_SMALLER = "use smaller or fewer frames, of one duration"
_REORDERED = (
    "below formspec_version[3] it would be drawn in another order, if anything is near it",
    "declare formspec_version[3], with real_coordinates[false] after size[] to keep the layout",
)


class Playing(NamedTuple):
    element: ModAnimation
    obstacle: str = ""  # why the client cannot play it by itself
    advice: str = ""
    notes: tuple[str, ...] = ()  # on one that the client plays


def playings(form: LaidOutForm, client: int | None) -> list[Playing]:
    """`client` is the x of the oldest 5.x that gets the form."""
    moving = [e for e in form.elements if isinstance(e, ModAnimation) and e.clip.frames > 1]
    if client is not None and client < 2:
        return [Playing(each, f"5.{client} has no animated_image[]") for each in moving]
    found = [_by_its_frames(each, form.layout.client) for each in moving]
    if not found or not _may_be_reordered(form):
        return found
    return [each if each.obstacle else Playing(each.element, *_REORDERED) for each in found]


def sent_by_server(form: LaidOutForm) -> list[ModAnimation]:
    """The animations for whose frames the mod sends the whole form again."""
    found = playings(form, form.layout.client.release.minor)
    is_resent = any(each.obstacle for each in found)  # that would start a one-shot again
    return [each.element for each in found if each.obstacle or (is_resent and each.element.oneshot)]


def _may_be_reordered(form: LaidOutForm) -> bool:
    """The mod guesses at overlaps without laying the form out, so any neighbour may count."""
    header = read_header(form.elements)[0]
    return header.size is not None and header.version < 3 and len(form.layout.widgets) > 1


def _by_its_frames(element: ModAnimation, client: Client) -> Playing:
    clip = element.clip
    textures = [clip.texture_of(frame) for frame in range(clip.frames)]
    if not all(has_files(client.media, each) for each in textures):
        return Playing(element)
    frames = []
    for image, problems in map(client.textures.get, textures):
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
