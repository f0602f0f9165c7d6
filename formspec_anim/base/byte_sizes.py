"""Sizes of files, as people write them."""

import re

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def read_byte_size(given: object) -> int | None:
    """The bytes in `5MB`, `1.5 MiB`, `800k` or a number. None if it is not a size above 0."""
    match = re.fullmatch(r"\s*(\d{1,12}(?:\.\d+)?)\s*([kmg]i?|)b?\s*", str(given).lower(), re.ASCII)
    return (round(float(match[1]) * _UNITS[match[2]]) or None) if match else None


def in_words(size: int) -> str:
    if size < 1000:
        return f"{size} bytes"
    value, unit = (size / 10**6, "MB") if size >= 10**6 else (size / 1000, "kB")
    return f"{round(value, 1 if value >= 10 else 2):g} {unit}"
