"""Texture strings to images, each made once."""

from collections import OrderedDict
from functools import cache
from typing import NamedTuple

from PIL import Image

from formspec_anim import limits
from formspec_anim.findings import Problem
from formspec_anim.media.library import Media
from formspec_anim.textures.build import Builder
from formspec_anim.textures.formats import Undecodable, decode
from formspec_anim.textures.recipe import read_recipe
from formspec_anim.textures.syntax import missing_file

__all__ = ["Texture", "Textures", "missing_file"]

_CACHE_BYTES = 128 * 2**20
_ENTRY_BYTES = 1024
# No image within the limit is larger than this, even uncompressed at 16 bits a channel.
_FILE_BYTES = limits.Limit(9 * limits.TEXTURE_PIXELS.most, "bytes in a texture file")


class Texture(NamedTuple):
    image: Image.Image | None
    """RGBA and shared, so never to be drawn on. None where the client gets no texture."""
    problems: tuple[Problem, ...] = ()


@cache
def _placeholder() -> Image.Image:
    """Magenta and black squares, 16 pixels a side like most textures."""
    squares = (b"\xff\0\xff\xff", b"\0\0\0\xff")
    data = b"".join(squares[(x // 4 + y // 4) % 2] for y in range(16) for x in range(16))
    return Image.frombytes("RGBA", (16, 16), data)


class _Recent:
    """The textures used last, up to a budget. The newest stays, however large it is."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[Texture, int]] = OrderedDict()
        self._bytes = 0

    def get(self, key: str) -> Texture | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def keep(self, key: str, texture: Texture) -> Texture:
        cost = _ENTRY_BYTES + len(key)
        if image := texture.image:
            image.readonly = 1
            cost += image.width * image.height * 4
        self._entries[key] = texture, cost
        self._bytes += cost
        while self._bytes > _CACHE_BYTES and len(self._entries) > 1:
            self._bytes -= self._entries.popitem(last=False)[1][1]
        return texture


class Textures:
    def __init__(self, media: Media) -> None:
        self.media = media
        self._files = _Recent()
        self._made = _Recent()

    def get(self, texture: str) -> Texture:
        """The image, and those problems that `syntax.problems_in` cannot see without the files."""
        if known := self._made.get(texture):
            return known
        builder = Builder(self._load)
        image = builder.build(read_recipe(texture)[0])
        return self._made.keep(texture, Texture(image, tuple(builder.problems.values())))

    def _load(self, name: str) -> tuple[Image.Image, Problem | None]:
        image, problems = self._files.get(name) or self._files.keep(name, self._read(name))
        assert image is not None
        return image, next(iter(problems), None)

    def _read(self, name: str) -> Texture:
        if (path := self.media.find(name)) is None:
            return Texture(_placeholder(), (missing_file(self.media, name),))
        try:
            _FILE_BYTES.enforce(path.stat().st_size, str(path))
            return Texture(decode(path.read_bytes(), name))
        except (OSError, Undecodable) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            message = f"texture `{name}` cannot be loaded from {path.parent}: {reason}"
            problem = Problem("corrupt-texture", "warning", message, help="save it again as a PNG")
            return Texture(_placeholder(), (problem,))
