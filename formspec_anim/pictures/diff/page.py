"""The changes since a revision, as a Markdown page for a pull request."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from formspec_anim.base import guard
from formspec_anim.base.diagnostics import visible
from formspec_anim.pictures.diff.revision import PictureDiff

_TITLE = "## Formspec pictures since"
PAGE = guard.starting_with("a page that `diff` wrote", _TITLE.encode())


def page_of(entries: Sequence[PictureDiff], revision: str, sheets: Mapping[str, str]) -> str:
    """The Markdown page. `sheets` has the path from it to each entry's picture, if any."""
    changed = [entry for entry in entries if entry.differs]
    blocks = [f"{_TITLE} {_code(revision)}", f"Changed: {len(changed)} of {len(entries)}."]
    for entry in changed:
        blocks += _section(entry, sheets.get(entry.name))
    return "\n\n".join(blocks) + "\n"


def _section(entry: PictureDiff, sheet: str | None) -> Iterator[str]:
    yield f"### {_code(entry.name)}"
    if entry.note:
        yield _code(entry.note)
    if entry.comparison is None:
        yield "This picture is new." if entry.new else "This picture is no longer made."
    elif entry.comparison.difference:
        yield f"{entry.comparison.difference.change.capitalize()}."
    else:
        yield "It looks the same."
    if entry.comparison and entry.comparison.changes:
        yield "\n".join(
            f"- {verb} {_code(element)}" + f": {_code(details)}" * bool(details)
            for verb, element, details in entry.comparison.changes
        )
    if sheet:
        yield f"![Before, after and the difference]({quote(sheet)})"


def _code(text: str) -> str:
    """Text as inline code, so that it cannot become a link, a mention or HTML."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * (len(fence) > 1)
    return f"{fence}{space}{visible(text)}{space}{fence}"
