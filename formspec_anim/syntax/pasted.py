"""A form that was pasted from Lua or from a log, with that language's quotes and escapes on it.

It counts as pasted only if it has something that no working formspec has.
"""

import re

from formspec_anim.base.errors import FormspecError

_LOG_PREFIX = r"(?m)^(?:\d{4}-\d\d-\d\d \d\d:\d\d:\d\d: )(?:[A-Z]+)?\[[\w-]+\]: ?"
# What a mod puts before the form that it logs: `[mymod] ` or `formspec: `.
_LOG_LABEL = r"""\A(?:\[[\w .:-]++\]:? *+|[\w .-]++[:=] ++){1,4}(?=\w+\[|["'\[])"""
_WRITTEN_BREAK = r"(?<!\\)\](?:\s*+\\[nrt])++(?=\s*+[\w:]++\[)"
# A formspec starts with an element's name. Lua has a quote or a long bracket before that.
_OPENS_AS_FORM = r"\w++\[(?!\[|#\w++ ?\+ ?1\] ?=)"
_OPENS_AS_LUA = r"""["']|\w++\[#|[^\[]*?["']\w+\[|[^\[]*+\[=*+\[\s*+[\w:]++\["""
_WRITTEN_ESCAPE = r"(?<!\\)((?:\\\\)*+)\\(?:0?27|x1[bB]|u001[bB])"
_ASSIGNMENT = r"(?:\s++|--[^\n]*+)*+(?:return\b|(?:local\s++)?[\w.]++\s*+=)"
_OPENS_AS_PROGRAM = (
    r"\s*+(?:--|#!|(?:local|function|return|if|for|while|do)\s|[A-Za-z_][\w.:]*+\s*+[({=,])"
)
_MOST_TOKENS = 100_000
_JOINING = {"..", ",", ";", "(", ")", "{", "}", "table.concat"}


def unpasted(text: str, name: str) -> str | None:
    """The form that `text` spells, or None if it already is a plain formspec."""
    plain = text.lstrip()
    if plain.startswith("```") and plain.rstrip().endswith("\n```"):
        inner = plain.rstrip().removesuffix("```").partition("\n")[2]
        return (not inner.lstrip().startswith("```") and unpasted(inner, name)) or inner
    if logged := plain[:1].isdigit() and re.match(_LOG_PREFIX, plain):
        plain = re.sub(_LOG_LABEL, "", re.sub(_LOG_PREFIX, "", plain))
    if (
        not re.match(_OPENS_AS_FORM, plain)
        and "[" in plain
        and re.match(_OPENS_AS_LUA, plain[:4096])
    ):
        return _joined_strings(plain if logged else text, name)
    spelt = "@" in plain and "\x1b" not in plain and re.search(rf"{_WRITTEN_ESCAPE}\([Tcb]@", plain)
    if spelt or ("\\" in plain and re.search(_WRITTEN_BREAK, plain)):
        from formspec_anim.syntax.lua_strings import BadEscapeError, unescaped

        try:
            return unescaped(plain)
        except BadEscapeError:  # only the control characters were spelled out
            plain = re.sub(_WRITTEN_BREAK, "]\n", plain)
            return re.sub(_WRITTEN_ESCAPE, "\\1\x1b", plain)
    return plain if logged else None


def is_program(text: str) -> bool:
    """Whether a text is Lua, and more than one pasted string."""
    try:
        return bool(re.match(_OPENS_AS_PROGRAM, text)) and unpasted(text, "") is None
    except FormspecError:
        return True


def _joined_strings(source: str, name: str) -> str:
    from formspec_anim.syntax.lua_strings import BadEscapeError, tokens_of, value_of

    def refusal(token: re.Match[str], fault: str) -> FormspecError:
        line = source.count("\n", 0, token.start()) + 1
        return FormspecError(
            f"{name}:{line}: this is a string pasted from Lua or from a log, and {fault}. "
            "Save the form's own text, without quotes; or put `return` before the Lua and give "
            "it to `render` or `check` as a .lua file",
            name,
            line,
        )

    strings: list[str] = []
    target = re.match(_ASSIGNMENT, source)
    for number, token in enumerate(tokens_of(source, target.end() if target else 0), 1):
        if number > _MOST_TOKENS:
            raise refusal(token, f"it is past the limit of {_MOST_TOKENS:,} pieces")
        word = token[0]
        try:
            value = value_of(word)
        except BadEscapeError as escape:
            fault = f"Lua has no escape `{escape}`: in quotes, a form's backslashes are doubled"
            raise refusal(token, fault) from None
        if value is not None:
            strings.append(value)
        elif word in ("'", '"', "["):
            raise refusal(token, f"the string that `{word}` opens is not closed")
        elif word not in _JOINING:
            raise refusal(token, f"only Lua can tell what `{word[:40]}` does there")
    return "".join(strings)
