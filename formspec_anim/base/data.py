"""Where grammar/ and assets/ are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Inside the package once it is installed, and beside it in a checkout. By path, not by import:
# `python -m formspec_anim` in a checkout runs the checkout, however the package was installed.
_ROOT = _PACKAGE if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent


def data_path(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)


def with_shared_lua(folder: str) -> list[Path]:
    """The files of this folder of assets/, and the Lua that the sandbox and our mods share."""
    return [*data_path("assets", "shared_lua").iterdir(), *data_path("assets", folder).iterdir()]
