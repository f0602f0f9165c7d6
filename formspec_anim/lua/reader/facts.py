"""What reading a mod finds, besides its texts."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.values import Text, Unknown
from formspec_anim.lua.template import Outside, Spot

Shown = Literal["node", "inventory", "named"]


class FieldComparison(NamedTuple):
    field: str
    text: str
    spot: Spot


@dataclass
class ModFacts:
    sent: dict[Text, Shown] = field(default_factory=dict)  # given to the engine as whole forms
    prepends: list[Text] = field(default_factory=list)
    # By the parameter that they are read from, which may only be named as a handler's is.
    fields_read: dict[Unknown, dict[Spot, str]] = field(default_factory=dict)
    # The keys in `fields["a" .. b]`, with HOLE for what is not known.
    fields_computed: set[tuple[Unknown, Spot, str]] = field(default_factory=set)
    fields_looped: set[Unknown] = field(default_factory=set)  # as with `pairs`
    fields_handed_on: set[Unknown] = field(default_factory=set)  # to code that is not followed
    comparisons: dict[FieldComparison, None] = field(default_factory=dict)
    # Players' texts, by the key of the metadata that they are stored under.
    stored: dict[str, list[tuple[LuaFile, Outside]]] = field(default_factory=dict)
    # The same for the keys of tables, such as a player's state.
    kept: dict[str, list[tuple[LuaFile, Outside]]] = field(default_factory=dict)
    # The calls that store escaped text as metadata, by the key.
    stored_escaped: dict[str, set[Spot]] = field(default_factory=dict)
