"""What the page's Export menu gives."""

from formspec_anim.base.disk import scratch_folder
from formspec_anim.film.frames import save_film
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.view import PageView

_KINDS = ("png", "gif", "apng", "webp")


def picture_of(view: PageView, message: Json) -> tuple[bytes, list[str]]:
    """Return the file that `render` would write, and the notes that it would print."""
    if (kind := field(message, "kind", str)) not in _KINDS:
        raise BadRequestError(f"a download is one of {', '.join(_KINDS)}")
    options = view.options._replace(time=max(field(message, "time", int, 0), 0))
    with scratch_folder() as folder:
        notes = save_film(view.film(), file := folder / f"form.{kind}", options)
        return file.read_bytes(), notes
