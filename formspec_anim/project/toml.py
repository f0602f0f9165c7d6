"""Reading TOML, with errors that name the cause and the key."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import slip_at


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        escape = "\\" in str(error).replace("\\n", "") or "hex value" in str(error)
        advice = "; a string in 'single quotes' keeps its backslashes" if escape else ""
        if place := re.search(r"line (\d+), column (\d+)", str(error)):
            advice = advice or slip_at(text, int(place[1]), int(place[2]))
        raise FormspecError(f"{path}: this is not valid TOML: {error}{advice}") from None
    except (RecursionError, ValueError):
        raise FormspecError(f"{path}: the TOML nests too deeply or has too long a number") from None


@contextmanager
def blaming(*places: object) -> Iterator[None]:
    """Starts the errors of the block with where they are, such as a file and a key."""
    try:
        yield
    except FormspecError as error:
        raise type(error)(": ".join(map(str, (*places, error)))) from None
