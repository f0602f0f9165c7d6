"""Which fixes `--fix` makes. `check` marks just these, so it promises no more and no less."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Finding
from formspec_anim.lint.subject import Subject

# Each trial checks the whole form, so a fixed number of them keeps the cost linear.
_MOST_TRIALS = 16


def with_safe_fixes(
    subject: Subject, findings: Sequence[Finding], errors_in: Callable[[Subject], int]
) -> list[Finding]:
    """Keeps the fixes that, made all at once, add no error and leave the form where it is."""
    errors, safe = errors_in(subject), list[Finding]()

    def are_safe(fixed: Sequence[Finding]) -> bool:
        try:
            after = subject.rewritten(edited(subject.text, edits_of(each.fix for each in fixed)))
            left = errors - sum(each.severity == "error" for each in fixed)
            return not _moves(subject, after) and errors_in(after) <= left
        except FormspecError:  # past a limit
            return False

    groups = [_apart(each for each in findings if each.fix)]
    for _ in range(_MOST_TRIALS):
        if not groups:
            break
        if are_safe(safe + (group := groups.pop(0))):
            safe += group
        elif half := len(group) // 2:
            groups += group[:half], group[half:]
    kept = set(safe)
    return [each if each in kept else each._replace(fix=()) for each in findings]


def edits_of(fixes: Iterable[Sequence[Edit]]) -> list[Edit]:
    return sorted(edit for fix in fixes for edit in fix)


def _moves(before: Subject, after: Subject) -> bool:
    """Whether a fix moves the form. One with an unreadable size[] had no place to keep."""
    old, new = before.layout, after.layout
    gains_size = old.header.size is None and new.header.size is not None
    return not gains_size and (old.rect, old.grid) != (new.rect, new.grid)


def _apart(findings: Iterable[Finding]) -> list[Finding]:
    """The findings whose fixes do not touch. Of two that do, the first is kept."""
    chosen: list[Finding] = []
    taken: list[tuple[int, int]] = []

    def is_free(place: tuple[int, int]) -> bool:
        at = bisect_left(taken, place)
        near = taken[max(at - 1, 0) : at + 1]
        return all(other[1] < place[0] or place[1] < other[0] for other in near)

    for finding in sorted(dict.fromkeys(findings), key=lambda each: each.span):
        # Even places are between characters, and odd ones are characters.
        places = [
            (2 * start + (start < end), 2 * end - (start < end)) for (start, end), _ in finding.fix
        ]
        if all(map(is_free, places)):
            chosen.append(finding)
            for place in places:
                taken.insert(bisect_left(taken, place), place)
    return chosen
