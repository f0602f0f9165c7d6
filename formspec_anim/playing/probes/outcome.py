"""What a few steps have done to the world, and what a probe makes of that."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from formspec_anim.base.findings import Severity
from formspec_anim.base.source import Place
from formspec_anim.playing.story.step import Step

Steps = tuple[Step, ...]
NODE = "nodemeta:8,8,8"  # the location of the probed node's lists
GROUND = "ground"  # stands for a location, for items that were dropped


class StoredChange(NamedTuple):
    holder: (
        str  # "node", "player:NAME", "storage:MOD", "privileges", or "world" for the node's name
    )
    key: str
    old: str  # both are cut short
    new: str
    length: int  # of the whole new value
    place: Place | None
    is_private: bool


class Gain(NamedTuple):
    location: str
    list_name: str
    item: str
    wear: int
    data_length: int  # of the stack's metadata
    amount: int  # negative for a loss


class Outcome(NamedTuple):
    """Each place is that of the mod's code which has done it."""

    changes: tuple[StoredChange, ...] = ()
    gains: tuple[Gain, ...] = ()
    spills: tuple[tuple[str, Place | None], ...] = ()  # items that `add_item` had no room for
    violations: tuple[Place | None, ...] = ()
    read: Mapping[str, Place | None] = {}  # the fields that were looked for, if they were watched
    has_moved: bool = False  # some slot of the node holds something else now
    written_at: Place | None = None  # the last write to any metadata
    protection_at: Place | None = None  # a call of `core.is_protected`
    items_at: Place | None = None
    node_at: Place | None = None
    later_at: Place | None = None  # a call of `core.after`
    asks_who: bool = False  # the mod has looked at protection, privileges or the node's owner
    has_answered: bool = False  # with a form or a chat line
    has_failed: bool = False
    error_at: Place | None = None
    cause: str = ""  # of the error; only a real client is told

    @property
    def has_effect(self) -> bool:
        return bool(self.changes or self.gains or self.has_answered or self.later_at)

    def totals(self, wanted: Callable[[Gain], bool] = lambda gain: True) -> dict[str, int]:
        """By how many there are more of each item. Those that stay the same are left out."""
        totals = Counter[str]()
        for gain in filter(wanted, self.gains):
            totals[gain.item] += gain.amount
        return {item: amount for item, amount in totals.items() if amount}


def read_outcome(data: Mapping[str, Any], place_of: Callable[[str], Place | None]) -> Outcome:
    changes = (
        StoredChange(holder, key, old, new, length, place_of(place), is_private)
        for holder, key, old, new, length, place, is_private in data.get("changes", ())
    )
    return Outcome(
        tuple(changes),
        tuple(Gain(*each) for each in data.get("gains", ())),
        tuple((each["name"], place_of(each["place"])) for each in data.get("spills", ())),
        tuple(map(place_of, data.get("violations", ()))),
        {name: place_of(at) for name, at in data.get("read", {}).items()},
        has_moved=data.get("has_moved", False),
        written_at=place_of(data.get("written_at", "")),
        protection_at=place_of(data.get("protection_at", "")),
        items_at=place_of(data.get("items_at", "")),
        node_at=place_of(data.get("node_at", "")),
        later_at=place_of(data.get("later_at", "")),
        asks_who=data.get("asks_who", False),
        has_answered=data.get("has_answered", False),
        has_failed="error_at" in data,
        error_at=place_of(data.get("error_at", "")),
    )


class Verdict(NamedTuple):
    code: str
    severity: Severity
    places: tuple[Place | None, ...]  # the first that is in the checked mod counts
    message: str
    advice: str


Judge = Callable[[Outcome], Verdict | None]


class Trial(NamedTuple):
    """Steps from a new world. What its `acts` do is judged, and a crash is always a fault."""

    setup: Steps
    acts: Steps
    judge: Judge = lambda outcome: None
    crash_advice: str = ""
    needed: int = 0  # the last steps of the setup, without which the judge would be wrong
