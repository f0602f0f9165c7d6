"""A quick look at a mod's text, which tells what is worth parsing and following."""

import re
from bisect import bisect_left

from formspec_anim.lua.file import LuaFile, once_per_file

# How an element's parameters start, where an index into a table would not. Each pattern starts
# with a fixed text, which makes it many times quicker to search for.
_ELEMENT = re.compile(
    r"""\[(?<=[a-z9]\[)(?:
        [^\[\]\n"'(]*[;,]  # up to a separator, but not that of a call
        | [^\[\]\n"']+["']\s*(?:\.\.|,) | ["']\s*(?:\.\.|,|\)|$)  # up to the string's end
        | [%\]] | \#[0-9a-fA-F]{3,8}\]
    )""",
    re.MULTILINE | re.VERBOSE,
)
# `[#` is how a helper adds to a list of elements.
_SIGNS = [_ELEMENT, *map(re.compile, (r"\[#", r"fields\b", "formspec", "chatcommand"))]
_STARTS = r"(?:^[ \t]+|\b(?:then|do|else)[ \t]+|[;)][ \t]*)"
_VARIABLES = re.compile(rf"{_STARTS}(\w+(?:[ \t]*,[ \t]*\w+)*)[ \t]*=(?!=)", re.MULTILINE)
_KEYS = re.compile(r"\.(\w+)[ \t]*=(?!=)")


class Survey:
    def __init__(self) -> None:
        self.marks = once_per_file(_marks)
        self.variables = once_per_file(_variables)
        self.keys = once_per_file(_keys)

    def matters(self, file: LuaFile, start: int, end: int) -> bool:
        """Whether a stretch of a file may make a form, send one, or answer one."""
        marks = self.marks(file)
        at = bisect_left(marks, start)
        return at < len(marks) and marks[at] < end


@once_per_file
def has_elements(file: LuaFile) -> bool:
    return _ELEMENT.search(file.text) is not None


def _marks(file: LuaFile) -> list[int]:
    return sorted(match.start() for sign in _SIGNS for match in sign.finditer(file.text))


def _variables(file: LuaFile) -> set[str]:
    """The variables that may be assigned after the file has loaded."""
    lines = "\n".join(line[: line.rfind("=") + 1] for line in file.text.split("\n") if "=" in line)
    return {name.strip() for names in _VARIABLES.findall(lines) for name in names.split(",")}


def _keys(file: LuaFile) -> set[str]:
    """The keys of tables that may be assigned after the file has loaded."""
    text = file.text
    starts = ((each[1], text.rfind("\n", 0, each.start()) + 1) for each in _KEYS.finditer(text))
    return {key for key, start in starts if text[start] in " \t" or text.startswith("func", start)}
