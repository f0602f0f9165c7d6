"""Where grammar/ and assets/ are. They lie outside this folder in a checkout."""

from importlib import import_module
from pathlib import Path


def data_path(package: str, *parts: str) -> Path:
    # importlib.resources would do, but takes longer to import than a form takes to parse.
    return Path(import_module(f"formspec_anim.{package}").__path__[0], *parts)
