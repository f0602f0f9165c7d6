"""Texture strings to images, each made once."""

from collections import OrderedDict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.budget import Budget
from formspec_anim.base.findings import Problem
from formspec_anim.media.library import Media
from formspec_anim.media.textures.build import TextureBuilder
from formspec_anim.media.textures.formats import Undecodable, decode
from formspec_anim.media.textures.recipe import read_recipe
from formspec_anim.media.textures.syntax import missing_file

_CACHE_BYTES = 128 * 2**20
_ENTRY_BYTES = 1024
# A long animation's frames may not all fit the cache. Making such a one again costs no budget.
_FRAME_WORK = 8 * 2**20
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


class _Made(NamedTuple):
    texture: Texture
    files: Mapping[str, bytes | None]  # what it was made of


class _Recent:
    """The textures used last, up to a budget. The newest stays, however large it is."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[_Made, int]] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def get(self, key: str) -> _Made | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def keep(self, key: str, made: _Made) -> _Made:
        cost = _ENTRY_BYTES + len(key) + sum(len(data or b"") for data in made.files.values())
        if image := made.texture.image:
            image.readonly = 1
            cost += image.width * image.height * 4
        with self._lock:
            self._bytes += cost - self._entries.pop(key, (made, 0))[1]
            self._entries[key] = made, cost
            while self._bytes > _CACHE_BYTES and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return made


# Valid textures outlive a rendering, and serve the next one whose files have the same bytes.
_EARLIER = _Recent()


class Textures:
    def __init__(
        self, media: Media, budget: Budget | None = None, unknown: frozenset[str] = frozenset()
    ) -> None:
        """`unknown` has the modifiers that an older client skips."""
        self.media, self._unknown = media, unknown
        self._budget = budget or Budget()
        self._paid: set[int] = set()
        self._files = _Recent()
        self._made = _Recent()

    def get(self, texture: str) -> Texture:
        """The image, and those problems that `syntax.problems_in` cannot see without the files."""
        made = self._made.get(texture) or self._made.keep(texture, self._make(texture))
        return made.texture

    def _make(self, texture: str) -> _Made:
        skips = any(f"[{name}" in texture for name in self._unknown)
        earlier = None if skips else _EARLIER.get(texture)
        if earlier and all(self._unchanged(*file) for file in earlier.files.items()):
            return earlier
        files: dict[str, bytes | None] = {}

        def load(name: str) -> tuple[Image.Image, Problem | None]:
            file = self._files.get(name) or self._files.keep(name, self._decode(name))
            files.update(file.files)
            image, problems = file.texture
            assert image is not None
            return image, next(iter(problems), None)

        def spend(pixels: int) -> None:
            if hash(texture) not in self._paid or builder.work > _FRAME_WORK:
                self._budget.spend(pixels, "the sum of the form's textures")

        builder = TextureBuilder(load, spend, self._unknown)
        image = builder.build(read_recipe(texture)[0])
        self._paid.add(hash(texture))
        made = _Made(Texture(image, tuple(builder.problems.values())), files)
        return made if builder.problems or skips else _EARLIER.keep(texture, made)

    def _unchanged(self, name: str, data: bytes | None) -> bool:
        try:
            return (path := self.media.find(name)) is not None and _read(path) == data
        except OSError:
            return False

    def _decode(self, name: str) -> _Made:
        if (path := self.media.find(name)) is None:
            problem = missing_file(self.media, name)
        else:
            try:
                data = _read(path)
                return _Made(Texture(decode(data, name)), {name: data})
            except (OSError, Undecodable) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                message = f"texture `{name}` cannot be loaded from {path.parent}: {reason}"
                advice = "save it again as a PNG"
                problem = Problem("corrupt-texture", "warning", message, help=advice)
        return _Made(Texture(_placeholder(), (problem,)), {name: None})


def _read(path: Path) -> bytes:
    _FILE_BYTES.enforce(path.stat().st_size, str(path))
    return path.read_bytes()
