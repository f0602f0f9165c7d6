"""What reading a mod finds, besides its texts."""

from dataclasses import dataclass, field
from typing import NamedTuple

from formspec_anim.inputs.reader.values import Text
from formspec_anim.syntax.lua.template import Spot


class Comparison(NamedTuple):
    field: str
    text: str
    spot: Spot


@dataclass
class Facts:
    sent: list[Text] = field(default_factory=list)  # given to the engine as whole forms
    fields_read: dict[Spot, str] = field(default_factory=dict)
    comparisons: dict[Comparison, None] = field(default_factory=dict)
    # By the key of the metadata: the fields that are stored there, or "" for chat.
    stored: dict[str, set[str]] = field(default_factory=dict)
