"""This program as a wheel, for a machine that has no address to install it from."""

from importlib.metadata import Distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from formspec_anim.base.data import data_path

_NAME = "formspec_anim"
_WHEEL = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_name(installed: Distribution) -> str:
    return f"{_NAME}-{installed.version}-py3-none-any.whl"


def wheel_of(installed: Distribution) -> bytes:
    info = f"{_NAME}-{installed.version}.dist-info"
    contents = {f"{info}/WHEEL": _WHEEL}
    for file in installed.files or ():
        is_kept = file.name in ("METADATA", "entry_points.txt") or "licenses" in file.parts
        if file.parts[0] == info and is_kept:
            contents[file.as_posix()] = file.read_binary()
    folders = {_NAME: Path(__file__).parents[1]}
    folders |= {f"{_NAME}/{name}": data_path(name) for name in ("assets", "grammar")}
    for prefix, folder in folders.items():
        for path in folder.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                contents[f"{prefix}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    record = f"{info}/RECORD"
    contents[record] = "".join(f"{name},,\n" for name in sorted([*contents, record])).encode()
    with ZipFile(data := BytesIO(), "w") as archive:
        for name in sorted(contents):
            archive.writestr(ZipInfo(name), contents[name], ZIP_DEFLATED)
    return data.getvalue()
