"""One picture file, still or animated. Its content decides the format, not its name."""

import struct
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageSequence, UnidentifiedImageError

from formspec_anim.base import files
from formspec_anim.base.errors import FormspecError
from formspec_anim.film.importing import gif
from formspec_anim.film.importing.apng import read_apng
from formspec_anim.film.importing.artwork import USUAL_DURATION, Artwork, admit, timed
from formspec_anim.media.textures.arguments import PNG_SIGNATURE
from formspec_anim.media.textures.formats import Undecodable, decode

ENDINGS = (".png", ".apng", ".gif", ".webp", ".jpg", ".jpeg", ".bmp", ".tga")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, struct.error, Image.DecompressionBombError)


def read_picture(path: Path) -> Artwork:
    data = files.read_bytes(path)
    try:
        return _decoded(data, path)
    except Undecodable as error:
        cause = str(error)
    except UnidentifiedImageError:
        cause = "it is not a GIF, PNG, WebP, JPEG, BMP or TGA file" if data else "the file is empty"
        if path.suffix.lower() in (".ase", ".aseprite"):
            cause = "in Aseprite, use File > Export Sprite Sheet with JSON Data, and give that file"
    except _DAMAGE as error:
        cause = f"its data is damaged or incomplete ({error})"
    raise FormspecError(f"cannot read {path}: {cause}")


def _decoded(data: bytes, path: Path) -> Artwork:
    if data.startswith(gif.SIGNATURES):
        return gif.read_gif(data)
    if data.startswith(PNG_SIGNATURE):
        return read_apng(data, path.name) or Artwork([decode(data, path.name)], [USUAL_DURATION])
    if data.startswith(b"RIFF") and len(data) < int.from_bytes(data[4:8], "little") + 8:
        raise Undecodable("the file is incomplete")
    with Image.open(BytesIO(data), formats=("WEBP", "JPEG", "BMP", "TGA")) as file:
        admit(file.size, count := getattr(file, "n_frames", 1))
        if count == 1:
            return Artwork([file.convert("RGBA")], [USUAL_DURATION])
        frames = ImageSequence.Iterator(file)
        pairs = [(each.convert("RGBA"), each.info.get("duration", 0)) for each in frames]
        return timed(pairs, file.info.get("loop", 0))
