"""Applying fixes to a text, and finding a place in the text as it was before them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from formspec_anim.base.findings import Edit, Finding, Span


def compatible(fixes: Iterable[Sequence[Edit]]) -> list[Edit]:
    """The edits, in order, of those fixes that do not overlap."""
    chosen: list[Edit] = []
    for edits in sorted(sorted(fix) for fix in fixes if fix):
        if not chosen or edits[0].span.start > chosen[-1].span.end:
            chosen += edits
    return chosen


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text after `edits`, which must be in order and must not overlap."""
    pieces: list[str] = []
    done = 0
    for (start, end), replacement in edits:
        pieces += text[done:start], replacement
        done = end
    return "".join(pieces) + text[done:]


def before_edits(findings: Iterable[Finding], edits: Sequence[Edit]) -> list[Finding]:
    """Findings about the edited text, as findings about the original."""
    starts, growth = [], 0
    for (start, end), replacement in edits:
        starts.append(start + growth)
        growth += len(replacement) - (end - start)

    def offset(at: int) -> int:
        if (index := bisect_right(starts, at) - 1) < 0:
            return at
        (start, end), replacement = edits[index]
        past = at - starts[index] - len(replacement)
        return start if past < 0 else end + past

    def changes_edit(span: Span) -> bool:
        """Such a fix has no place in the original, and waits until that edit has been made."""
        index = bisect_left(starts, span.end) - 1
        return index >= 0 and span.start < starts[index] + len(edits[index].replacement)

    def moved(finding: Finding) -> Finding:
        fix = tuple(Edit(Span(*map(offset, span)), text) for span, text in finding.fix)
        waits = any(changes_edit(span) for span, _ in finding.fix)
        span = Span(*map(offset, finding.span))
        other = finding.other and Span(*map(offset, finding.other))
        return finding._replace(span=span, other=other, fix=() if waits else fix)

    return [moved(finding) for finding in findings]
