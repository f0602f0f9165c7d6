"""Fonts on this computer that have Chinese, Japanese and Korean, for --system-fonts."""

import os
from functools import cache
from pathlib import Path

CLIENTS_FALLBACK = "DroidSansFallbackFull.ttf"
# Best first. Few have all three scripts, so each serves what those before it lack.
_KNOWN = (
    CLIENTS_FALLBACK,
    "DroidSansFallback.ttf",
    *("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "NotoSansCJKsc-Regular.otf"),
    *("SourceHanSans-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "NanumGothic.ttf"),
    *("msyh.ttc", "msjh.ttc", "YuGothR.ttc", "msgothic.ttc", "malgun.ttf", "simsun.ttc"),
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf"),
)
_FOLDERS = (
    *("~/.local/share/fonts", "~/.fonts", "/usr/local/share/fonts", "/usr/share/fonts"),
    *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
    *("$LOCALAPPDATA/Microsoft/Windows/Fonts", "$WINDIR/Fonts"),
)


@cache
def installed_fonts(installs: tuple[Path, ...]) -> tuple[Path, ...]:
    """Finds such fonts. `installs` are folders that may hold Luanti, whose font is the best."""
    folders = [str(install / "fonts") for install in installs]
    folders += [os.path.expandvars(os.path.expanduser(each)) for each in _FOLDERS]  # noqa: PTH111
    found: dict[str, Path] = {}
    for folder in folders:
        for parent, _, names in sorted(os.walk(folder)):
            for name in names:
                if name in _KNOWN and os.path.isfile(path := Path(parent, name)):  # noqa: PTH113
                    found.setdefault(name, path)
    return tuple(found[name] for name in _KNOWN if name in found)
