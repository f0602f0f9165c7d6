"""What the page's Export menu gives."""

from formspec_anim.base.disk import scratch_folder
from formspec_anim.film.frames import save_film
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.view import PageView
from formspec_anim.project.options import checked

_KINDS = ("png", "gif", "apng", "webp")
# They are for the file alone, so none of them changes the page.
EXPORT_SETTINGS: dict[str, type] = {"duration": int, "fps": float, "loop": bool, "speed": float}


def picture_of(view: PageView, message: Json) -> tuple[bytes, list[str]]:
    """Return the file that `render` would write, and the notes that it would print."""
    if (kind := field(message, "kind", str)) not in _KINDS:
        raise BadRequestError(f"a download is one of {', '.join(_KINDS)}")
    given: Json = {
        name: field(message, name, kind)
        for name, kind in EXPORT_SETTINGS.items()
        if name in message
    }
    options = view.options._replace(time=max(field(message, "time", int, 0), 0), **checked(given))
    with scratch_folder() as folder:
        notes = save_film(view.film(), file := folder / f"form.{kind}", options)
        return file.read_bytes(), notes
