"""list[] and listring[], against each other and against the inventories."""

from collections.abc import Iterator

from formspec_anim.form.elements.inventory import InventoryList, LastListsRing, ListRing
from formspec_anim.form.layout.element import Skipped
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.media.textures.pieces import shown

_LISTS = "list[context;tool;1,1;1,1;]list[current_player;main;1,3;4,1;]"
_RING = "listring[context;%s]listring[current_player;main]"
_PLAYER = ("current_player", "main")
_Key = tuple[str, str]


def _key(element: InventoryList | ListRing) -> _Key:
    """The client takes `context` for the node whose form it is, which may be spelt out too."""
    is_node = element.location.startswith(("context", "current_name", "nodemeta:"))
    return "context" if is_node else element.location, element.list_name


def _shown(subject: Subject) -> dict[_Key, InventoryList]:
    """The first list[] of each inventory list; none if one is dropped, as it may be any."""
    if any(each.node.name in ("list", "listring") for each in subject.each(Skipped)):
        return {}
    lists = [each for each in subject.expanded if isinstance(each, InventoryList)]
    return {_key(each): each for each in reversed(lists)}


def _ringed(subject: Subject) -> set[_Key]:
    ringed, lists = set[_Key](), list[_Key]()
    for element in subject.expanded:
        if isinstance(element, InventoryList):
            lists.append(_key(element))
        elif isinstance(element, ListRing):
            ringed.add(_key(element))
        elif isinstance(element, LastListsRing):
            ringed.update(lists[-2:])
    return ringed


def is_misspelling(name: str, meant: str | None) -> bool:
    """Whether a name is a typo of another. `input2` beside `input1` is another list."""
    if meant is None:
        return False
    return abs(len(meant) - len(name)) < 2 and (name + meant).replace("_", "").isalpha()


@rule("meaning", "warning", bad=HEAD + _LISTS + _RING % "main", good=HEAD + _LISTS + _RING % "tool")
def listring_mismatch(subject: Subject) -> Iterator[Fault]:
    """A listring[] names a list that the form does not show.

    Shift-click then moves items to where the player cannot see them, or does nothing. Some mods use
    a hidden list on purpose, to sort items. So it is not reported if visible lists of that
    inventory are in the ring too, or if the scene has the list. It is a note if you cannot have
    meant any of the visible lists.
    """
    if not (rings := subject.each(ListRing)) or not (lists := subject.shared(_shown)):
        return
    scene, ringed = subject.layout.scene, _ringed(subject)
    if ringed.isdisjoint(lists):
        return
    # There, `context` is the player.
    is_inventory = subject.form.source.shown_as == "inventory" or not (
        subject.is_in_node or any(location == "context" for location, _ in lists)
    )
    for key, ring in {_key(each): each for each in reversed(rings) if each.list_name}.items():
        (location, name), left_out = key, [each for each in lists if each not in ringed]
        own = {("context", name), ("current_player", name)}
        if key in lists or (is_inventory and key in own and not own.isdisjoint(lists)):
            continue
        beside = [each for each in left_out if each[0] == location]
        if is_misspelling(name, subject.nearest(name, [each[1] for each in beside])):
            continue  # unbound-name tells that
        same_name = [each for each in left_out if each[1] == name]
        others = any(each[0] == location for each in ringed & lists.keys())
        if not same_name and (others or scene.stacks(ring.location, name)):
            continue
        meant = [lists[each] for each in (*same_name, *beside)][:1]
        advice = "".join(f"did you mean listring[{e.location};{e.list_name}]?" for e in meant)
        message = f"no list[] shows {shown(name)} of {shown(ring.location)}"
        yield Fault(ring.node.span, message, advice, severity=None if meant else "note")


@rule("meaning", "note", bad=HEAD + _LISTS, good=HEAD + _LISTS + "listring[]")
def missing_listring(subject: Subject) -> Iterator[Fault]:
    """The form shows the player's items and another list, but has no listring[].

    Shift-click then does nothing.
    """
    if subject.each(InventoryList)[1:] and not subject.each(ListRing, LastListsRing):
        lists = subject.shared(_shown)
        others = [each for key, each in lists.items() if key[0] != _PLAYER[0] or key[1] == "craft"]
        if _PLAYER in lists and others:
            other = others[-1]
            advice = (
                f"add listring[{other.location};{other.list_name}]listring[current_player;main]"
            )
            yield Fault(other.node.span, "with no listring[], shift-click does nothing", advice)


@rule(
    "layout",
    "warning",
    bad=HEAD + "list[context;main;0,1;5,1;]",
    good=HEAD + "list[context;main;0,1;6,1;]",
    given={"scene": {"inventories": {"context": {"main": [""] * 6}}}},
)
def hidden_slots(subject: Subject) -> Iterator[Fault]:
    """The form shows most of a list's slots, but not all.

    Items can get into the hidden slots, and the player cannot take them out. This rule needs the
    sizes of the lists, from a scene or from playing. Half of a list or less is not reported,
    because it is probably one page, or the hotbar.
    """
    scene, parts = subject.layout.scene, dict[tuple[str, str], list[InventoryList]]()
    for each in subject.each(InventoryList) if scene.inventories else ():
        parts.setdefault((each.location, each.list_name), []).append(each)
    if not parts or not _shown(subject):
        return
    for (location, name), lists in parts.items():
        slots = range(len(scene.stacks(location, name) or ()))
        seen = {at for e in lists for at in slots[e.start : e.start + e.slots[0] * e.slots[1]]}
        paged = location.startswith("detached:") or 0 not in seen
        if len(slots) / 2 < len(seen) < len(slots) and not paged:
            message = f"the form shows {len(seen)} of the {len(slots)} slots of {shown(name)}"
            advice = "show them all, or make the list smaller"
            yield Fault(value_of(lists[-1], "slots").span, message, advice)
