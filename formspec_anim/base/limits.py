"""Bounds on input, well above real use. Each is checked before the memory is taken."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import LimitError


class Limit(NamedTuple):
    most: int
    of: str

    def enforce(self, amount: int, subject: str, file: str | Path = "") -> None:
        if amount > self.most:
            raise LimitError(f"{subject} is past the limit of {self.most:,} {self.of}", file)


INPUT_BYTES = Limit(16 * 2**20, "bytes of input")
ELEMENTS = Limit(100_000, "elements")
SLOTS = Limit(100_000, "inventory slots")
TEXT_PIECES = Limit(200_000, "lines, escapes, tags or wrapped words in one text")
HYPERTEXT_DEPTH = Limit(1_000, "open tags in a hypertext")
ENTRIES = Limit(100_000, "entries or cells in one element")
WIDGETS = Limit(100_000, "widgets of one kind, such as lines of labels")
CONTAINER_DEPTH = Limit(256, "nested containers")
TEXTURE_DEPTH = Limit(64, "nested texture groups")
TEXTURE_PIXELS = Limit(64 * 2**20, "pixels in a texture")
TEXTURE_WORK = Limit(256 * 2**20, "pixels in all steps of a texture together")
FORM_WORK = Limit(512 * 2**20, "pixels of work for one form")
OUTPUT_PIXELS = Limit(32 * 2**20, "pixels of output")
FRAMES = Limit(3_000, "frames")
VIDEO_FRAMES = Limit(108_000, "frames in a video")
FRAME_TEXT = Limit(256 * 2**20, "characters in the formspecs of all frames")
MESH_VERTICES = Limit(1_000_000, "vertices in a mesh")
MESH_TRIANGLES = Limit(250_000, "triangles in a mesh")
MESH_PARTS = Limit(4_096, "materials or joints in a mesh")
MESH_VALUES = Limit(16 * 2**20, "numbers in a mesh")
MESH_FRAGMENTS = Limit(256 * 2**20, "pixels covered by a mesh's triangles")
NODE_BOXES = Limit(4_096, "boxes in a node")
PLAYERS = Limit(100, "players in a world at once")
SENT_BYTES = Limit(65_535, "bytes in a `lua` step or a line of chat, as it is sent")
