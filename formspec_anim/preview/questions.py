"""What the page asks for only when a menu or a dialog is opened."""

from base64 import b64encode

from PIL import Image

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.layout.client import Client
from formspec_anim.media.folders import IMAGE_EXTENSIONS
from formspec_anim.media.library import Media
from formspec_anim.preview.editor.palette import palette
from formspec_anim.preview.editor.starters import as_lua
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.view import PageView

_THUMBNAIL = (32, 32)
_MOST_TEXTURES = 120


def answer(view: PageView, message: Json) -> object:
    match field(message, "about", str):
        case "palette":
            return palette()
        case "textures":
            return _textures(view.client, field(message, "filter", str, "").lower().split())
        case "lua" if isinstance(view, OpenView):
            return as_lua(view.form)
        case "lua":
            raise FormspecError("open a form to copy it")
        case unknown:
            raise BadRequestError(f"`{unknown}` cannot be asked about")


def thumbnail(client: Client, texture: str) -> str:
    """Return a small picture of the texture, as RGBA bytes in base 64."""
    client.budget.renew()
    image = client.textures.get(texture).image or Image.new("RGBA", _THUMBNAIL)
    return b64encode(image.resize(_THUMBNAIL, Image.Resampling.NEAREST).tobytes()).decode()


def _textures(client: Client, words: list[str]) -> Json:
    """List the textures whose names have all the words, the form's own before built-in ones."""
    built_in = set(Media([], client.media.luanti).names())
    images = (name for name in client.media.names() if name.endswith(IMAGE_EXTENSIONS))
    names = [name for name in images if all(word in name.lower() for word in words)]
    names.sort(key=built_in.__contains__)
    shown = [[name, thumbnail(client, name)] for name in names[:_MOST_TEXTURES]]
    return {"textures": shown, "more": len(names) - len(shown)}
