"""Upgrades the forms of one mod. Forms that share a piece of Lua change together or not at all."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

from formspec_anim.base.source import Place
from formspec_anim.form.layout.client import Client
from formspec_anim.lua.change.changes import Change, NewText, spot_of
from formspec_anim.lua.change.proof import Proof, prove_each
from formspec_anim.lua.change.saving import save
from formspec_anim.lua.change.source import ModSource
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Spot
from formspec_anim.lua.tree import Tree
from formspec_anim.upgrade.comparing import is_near
from formspec_anim.upgrade.lua_changes import FormRewriter, why_element_stays
from formspec_anim.upgrade.lua_elements import Key, TracedElement, elements_of
from formspec_anim.upgrade.lua_forms import LegacyForm, ModForms
from formspec_anim.upgrade.numbers import CannotUpgradeError
from formspec_anim.upgrade.outcome import ChangedFile, Left, LegacyPiece, Upgrade
from formspec_anim.upgrade.reading import read_for_upgrade

_TWO_WAYS = "this is used in two places that need different numbers: write it twice"


def upgrade_mod(
    files: Sequence[LuaFile],
    name: str,
    client: Client,
    chosen: Collection[LuaFile],
    only: tuple[LuaFile, int] | None = None,
) -> Upgrade:
    """Upgrades the forms in the `chosen` files, and saves nothing.

    `only` is a file and a line. Then the forms without an element on it stay, unless they share
    their Lua with one that has.
    """
    return _ModUpgrade(files, name, chosen).run(client, only)


class _ModUpgrade:
    def __init__(self, files: Sequence[LuaFile], name: str, chosen: Collection[LuaFile]) -> None:
        self._name, self._chosen = name, chosen
        self._mod = read_for_upgrade(files, name)
        self._tree = cache(Tree)
        self._found = ModForms(self._mod)
        self._forms = self._found.forms
        self._source = ModSource(files, name, self._mod.reading, read=self._read)

    def _read(self, files: Sequence[LuaFile]) -> Reading:
        return read_for_upgrade(files, self._name).reading

    def run(self, client: Client, only: tuple[LuaFile, int] | None) -> Upgrade:
        elements = (each for form in self._forms for each in form.elements)
        legacy = {each.start[:2]: why for each in elements if (why := why_element_stays(each))}
        for form in self._forms:
            form.cause = form.cause or self._rewrite(form, client, legacy)
        gaps = {each.start for form in self._forms for each in form.elements if each.is_gap}
        gaps -= self._mod.own_pieces
        for form in self._forms if gaps else ():
            form.cause = form.cause or self._way_into(gaps, form)
        groups = self._groups()
        if only:
            groups = [each for each in groups if any(_is_on_line(form, *only) for form in each)]
        wanted = [form for group in groups for form in group if form.size.file in self._chosen]
        for group in groups:
            _leave_together(group)
        proof = self._prove([group for group in groups if not group[0].cause])
        upgraded = [form for form in wanted if not form.cause]
        left = {form.size: form.cause for form in wanted if form.cause}
        staying = dict(piece for form in upgraded if form.rewrite for piece in form.rewrite.staying)
        for tree in self._mod.reading.broken:
            if tree.file in self._chosen and (at := tree.file.text.find("size[")) >= 0:
                error = tree.error()
                spot = Spot(tree.file, at, at)
                left[spot] = error[0] if error else spot, "Lua cannot load this file"
        return Upgrade(
            sorted(map(_place, {form.size for form in upgraded})),
            sorted(Left(_place(size), _place(at), why) for size, (at, why) in left.items()),
            sorted(LegacyPiece(_place(spot), why) for spot, why in staying.items()),
            [ChangedFile(str(old.path), old.printable, new.printable) for old, new in proof.files],
            partial(save, proof),
        )

    def _rewrite(
        self, form: LegacyForm, client: Client, legacy: dict[Key, str]
    ) -> tuple[Spot, str] | None:
        """Works out a form's changes, or returns why it cannot have any."""
        rewriter = FormRewriter(form.template, form.elements, self._mod, self._node_at)
        try:
            form.rewrite = rewriter.rewrite(client, legacy, self._found.tails)
        except CannotUpgradeError as error:
            return form.elements[error.index].start, str(error)
        for key, change in form.rewrite.claims:
            if key in self._found.fixed:
                return spot_of(change), self._found.fixed[key]
        outside = next(
            (spot_of(each) for each in form.changes if spot_of(each).file not in self._chosen), None
        )
        return outside and (outside, "this is in another file: upgrade the whole mod")

    def _way_into(self, gaps: Collection[Spot], form: LegacyForm) -> tuple[Spot, str] | None:
        """A gap is taken to be legacy, so nothing that is converted may reach one."""
        assert form.rewrite is not None
        changes = (each for _, each in form.rewrite.claims if isinstance(each, NewText))
        for use in (use for each in changes for use in self._source.uses_of(each.spot)):
            if use.kind == "piece" and use.spot in gaps:
                return (
                    use.spot,
                    "a piece of the form may come here in a way that cannot be followed",
                )
        return None

    def _node_at(self, spot: Spot) -> LuaNode | None:
        tree = self._tree(spot.file)
        raw = tree.root.descendant_for_byte_range(spot.start, spot.end)
        is_exact = raw is not None and (raw.start_byte, raw.end_byte) == spot[1:]
        return tree.node(raw) if raw and is_exact and raw.type != "string_content" else None

    def _groups(self) -> list[list[LegacyForm]]:
        """Joins the forms that share changed Lua. Leaves those that ask for different things."""
        asked: dict[Key, Change] = {}
        for form in self._forms:
            for key, change in form.rewrite.claims if form.rewrite else ():
                if asked.setdefault(key, change) != change:
                    form.cause = form.cause or (spot_of(change), _TWO_WAYS)
        users: dict[Key, list[LegacyForm]] = defaultdict(list)
        for form in self._forms:
            own = dict(form.rewrite.claims) if form.rewrite else {}
            users[form.size[:2]].append(form)
            for key in {key for each in form.elements for key in each.places()} & asked.keys():
                users[key].append(form)
                if key not in own or (form.rewrite and key in form.rewrite.unchanged):
                    form.cause = form.cause or (spot_of(asked[key]), _TWO_WAYS)
        group_of = {form: [form] for form in self._forms}
        for first, *others in users.values():
            for other in others:
                if (joining := group_of[other]) is not (group := group_of[first]):
                    group += joining
                    group_of.update(dict.fromkeys(joining, group))
        return list({id(group): group for group in group_of.values()}.values())

    def _prove(self, groups: list[list[LegacyForm]]) -> Proof:
        while True:
            changes = [[each for form in group for each in form.changes] for group in groups]
            proof = prove_each(self._source, [list(dict.fromkeys(each)) for each in changes])
            for index, error in proof.refused.items():
                groups[index][0].cause = Spot(error.file, error.offset, error.offset), error.reason
                _leave_together(groups[index])
            groups = [group for group in groups if not group[0].cause]
            if not (misplaced := list(_misplaced(groups, proof.after.reading))):
                return proof
            for group, form, element in misplaced:
                form.cause = element.start, "the converted position would not be the same"
                _leave_together(group)
            groups = [group for group in groups if not group[0].cause]


def _leave_together(group: Sequence[LegacyForm]) -> None:
    causes = {form.size: form.cause for form in reversed(group) if form.cause}
    if first := next((form.cause for form in group if form.cause), None):
        for form in group:
            shared = first[0], f"it shares Lua with a form that stays, because {first[1]}"
            form.cause = causes.get(form.size, shared)


def _misplaced(
    groups: Sequence[list[LegacyForm]], after: Reading
) -> Iterator[tuple[list[LegacyForm], LegacyForm, TracedElement]]:
    """The computed elements that reading the changed Lua does not find where they should be."""
    forms = [
        (group, form)
        for group in groups
        for form in group
        if form.rewrite and form.rewrite.expected
    ]
    found: dict[str, set[tuple[float | None, ...]]] = defaultdict(set)
    for element in (
        each for template in after.templates if forms for each in elements_of(template)
    ):
        try:
            found[element.name].add(tuple(each.value for each in element.coordinates()))
        except CannotUpgradeError:
            continue
    for group, form in forms:
        assert form.rewrite is not None
        slot = form.rewrite.slot
        for element, pixels in form.rewrite.expected:
            if not any(_fits(pixels, each, slot) for each in found[element.name]):
                yield group, form, element


def _fits(pixels: Sequence[float], numbers: Sequence[float | None], slot: int) -> bool:
    """The reader knows no sum with a number that a condition chooses, so None fits any."""
    pairs = zip(pixels, numbers, strict=False)
    return is_near(
        [*map(int, pixels)], [int(old if new is None else new * slot) for old, new in pairs]
    )


def _is_on_line(form: LegacyForm, file: LuaFile, line: int) -> bool:
    starts = (each.start for each in form.elements if each.start.file is file)
    return any(_place(each).line == line for each in starts)


def _place(spot: Spot) -> Place:
    return spot.file.place(spot.start)
