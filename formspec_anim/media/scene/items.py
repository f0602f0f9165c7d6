"""Item stacks, and the part of an item's definition that decides how it looks."""

import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from formspec_anim.base.numbers import to_int

# As Luanti's item definitions spell them; `scene/schema.py` checks the types.
ItemDef = Mapping[str, Any]


class ItemStack(NamedTuple):
    name: str = ""
    amount: int = 0
    wear: int = 0
    fields: tuple[tuple[str, str], ...] = ()

    @property
    def meta(self) -> Mapping[str, str]:
        return MappingProxyType(dict(self.fields))


def _word(text: str) -> tuple[str, str]:
    """Split off the first word, which may be a JSON string."""
    if text.startswith('"'):
        try:
            word, end = json.JSONDecoder(strict=False).raw_decode(text)
            # The engine escapes UTF-8 byte by byte.
            return _from_bytes(word), text[end + 1 :]
        except ValueError:
            pass
    word, _, rest = text.partition(" ")
    return word, rest


def _from_bytes(text: str) -> str:
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def parse_stack(text: str) -> ItemStack:
    """Read an item string: `name [count [wear ["metadata"]]]`."""
    name, rest = _word(text)
    count, _, rest = rest.partition(" ")
    wear, _, rest = rest.partition(" ") if count else ("", "", "")
    amount = to_int(count) % 2**16 if count else 1
    if not name or not amount:
        return ItemStack()
    meta = _word(rest)[0] if wear else ""
    pairs = [pair.partition("\2") for pair in meta[1:].split("\3") if pair]
    fields = tuple((key, value) for key, _, value in pairs) if meta.startswith("\1") else ()
    return ItemStack(name, amount, to_int(wear) % 2**16, fields)
