"""Looking for faults after each step of a player."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.findings import Span
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lint.catalog import RULES, TUNED_BY_EYE
from formspec_anim.lint.play.faults import in_form, on_line
from formspec_anim.lint.play.losses import Losses
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.playing.explore.actions import AWKWARD, Action, Story, is_broken
from formspec_anim.playing.explore.controls import Shape, shape_of
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.server.failures import PlayError
from formspec_anim.playing.server.world import World

_MOST_OF_A_SHAPE = 4  # forms that the rules are run on
_STEPS_TO_CHECK = 8  # for each step that the form weighs


class FaultFinder:
    """An observer of an explorer that tells `on_fault` of each fault, each time that it shows."""

    def __init__(
        self,
        explorer: Explorer,
        lint: LintOptions,
        on_fault: Callable[[Diagnostic], None],
        worlds: list[World],
    ) -> None:
        """Each world that is played in is added to `worlds`."""
        self._explorer, self._lint, self.on_fault = explorer, lint._replace(fixes=False), on_fault
        self._codes = lint.codes
        self._player, self._losses = explorer.player, Losses(explorer)
        self._checked: dict[str, list[Diagnostic]] = {}  # by the form's text
        self._shapes = Counter[Shape]()
        self._typed: dict[str, Action] = {}  # by the number in the awkward text
        self._texts = set[str]()  # all that were typed, in lower case
        self._was_ours = False
        self._worlds = worlds
        worlds.append(explorer.world)
        self.is_replay = False
        self.savings: list[Story] = []  # those that have changed what the mod stores

    def before(self, action: Action) -> None:
        if self._player is not self._explorer.player:
            self._player, self._losses = self._explorer.player, Losses(self._explorer)
            self._worlds.append(self._explorer.world)
        self._texts.add(action.typed.lower())
        if match := AWKWARD.search(action.typed):
            self._typed[match[1]] = action
        self._was_ours = self._explorer.shows_ours
        self._losses.before(action)

    def after(self, action: Action, error: PlayError | None) -> None:
        for fault in self._failure(action, error) if error else self._faults(action):
            if fault.code in self._codes:
                self.on_fault(fault)

    def _failure(self, action: Action, error: PlayError) -> Iterator[Diagnostic]:
        explorer, entrance = self._explorer, self._explorer.entrance
        place, cause = error.place, error.cause
        is_ours = self._was_ours or (entrance.mod and action.kind == "open")
        # A node that only the mod itself places may count on what the mod has stored in it.
        if place and (is_ours or explorer.scope.holds(place)) and not entrance.hidden:
            advice = "Esc sends only `quit`: every other field is nil" * (action.kind == "close")
            yield on_line(place, "handler-error", f"the server stops: {cause}", advice)

    def _faults(self, action: Action) -> Iterator[Diagnostic]:
        explorer, source = self._explorer, None
        form, sent = explorer.form, explorer.server_form
        if form and sent and explorer.shows_ours:
            source = explorer.scope.source(form.form, sent, explorer.entrance.mod)
            if sent.text not in self._checked:
                shape = shape_of(form.layout, sent, explorer.entrance)
                self._check(form.form._replace(source=source), shape)
            yield from self._checked.get(sent.text, ())
        yield from self._losses.after(action, source)
        if self._losses.has_stored:
            self.savings.append(tuple(explorer.trail))

    def _check(self, form: LaidOutForm, shape: Shape) -> None:
        explorer, text = self._explorer, form.source.text
        found = self._checked[text] = list(self._escapes(form))
        is_new = self.is_replay or self._shapes[shape] < _MOST_OF_A_SHAPE
        if is_new and not is_broken(text):
            self._shapes[shape] += 1
            explorer.steps += _STEPS_TO_CHECK * explorer.weight
            # A fault in the text that we typed is not the mod's fault.
            typed = [each.node for each in form.elements if AWKWARD.search(each.node.text)]
            found += (
                replace(each, severity="note") if each.code in TUNED_BY_EYE else each
                for each in filter(self._is_in_our_part, diagnose(form, self._lint))
                if not self._is_about_typed_text(each)
                and not (typed and RULES[each.code].category == "layout")
                and not any(node.start <= each.offset < node.end for node in typed)
            )
        elif not found:
            del self._checked[text]

    def _is_about_typed_text(self, fault: Diagnostic) -> bool:
        """A mod may show the text in another case, or make the number `nan` of it."""
        if not (finding := fault._finding):
            return False
        shown = fault._text[slice(*finding.span)].lower().lstrip("-")
        is_echo = fault.code == "lua-value-in-text" and shown in self._texts
        return is_echo or bool(AWKWARD.search(finding.name))

    def _is_in_our_part(self, fault: Diagnostic) -> bool:
        place = fault._built
        return not place or not place.is_exact or self._explorer.scope.holds(place)

    def _escapes(self, form: LaidOutForm) -> Iterator[Diagnostic]:
        source = form.source
        for match in AWKWARD.finditer(source.text):
            nodes = (each.node for each in form.elements)
            node = next((each for each in nodes if each.start <= match.start() < each.end), None)
            if node is None or not (action := self._typed.get(match[1])):
                continue
            what = f"the text {'after' if action.kind == 'open' else 'typed in'} `{action.name}`"
            if "" in match.groups():
                code, advice = "missing-escape", "pass it through core.formspec_escape()"
                message = f"{what} comes back unescaped: a `]` or `;` breaks the form"
            elif node.name == "hypertext":
                if not re.match(r"\\?,z<z>", source.text[match.end() :]):
                    continue
                code, message = (
                    "missing-hypertext-escape",
                    f"{what} comes back with its `<` as it is",
                )
                advice = "pass it through core.hypertext_escape() before core.formspec_escape()"
            elif len(match[2] or "") > 1:
                code, advice = "double-escape", "escape it once, as it goes into the form"
                message = f"{what} comes back escaped twice, so the player sees backslashes"
            else:
                continue
            yield in_form(source, Span(*match.span()), code, message, advice, None)
