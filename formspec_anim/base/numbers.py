"""Numbers and flags, read as leniently as the client's C library reads them."""

import re

from formspec_anim.base.geometry import f32

WHITESPACE = " \t\n\r\v\f"
_INTEGER = re.compile(r"\s*+([+-]?+)0*(\d++)", re.ASCII)
_FLOAT = re.compile(
    r"\s*+([+-]?+(?:(?P<hex>0x[\da-f]++(?:\.[\da-f]*+)?+)"
    r"|(?:\d++\.?+\d*+|\.\d++)(?:e[+-]?\d+)?|inf(?:inity)?|nan))",
    re.ASCII | re.IGNORECASE,
)


def to_int(text: str) -> int:
    """The leading integer, or 0."""
    if (match := _INTEGER.match(text)) is None:
        return 0
    long = min(max(int(match[1] + match[2][:20]), -(2**63)), 2**63 - 1)
    return (long + 2**31) % 2**32 - 2**31


def leading_float(text: str) -> tuple[float, str] | None:
    """The leading number in single precision and the text after it, if there is a number."""
    if (match := _FLOAT.match(text)) is None:
        return None
    value = float.fromhex(match[1][:200]) if match["hex"] else float(match[1])
    return f32(value), text[match.end() :]


def to_float(text: str) -> float:
    """The leading number in single precision, or 0."""
    found = leading_float(text)
    return found[0] if found else 0.0


def is_yes(text: str) -> bool:
    word = text.strip(WHITESPACE).lower()
    return word in ("y", "yes", "true") or to_int(word) != 0
