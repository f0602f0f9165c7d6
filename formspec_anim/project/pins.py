"""Where another machine can get exactly this game, this mod, or this program."""

import json
import re
from contextlib import suppress
from importlib.metadata import Distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.git import git
from formspec_anim.media.mods import settings_of
from formspec_anim.project.explain import CONTENT_DB

PACKAGE = "formspec-anim"


class GitPin(NamedTuple):
    remote: str
    commit: str
    inner: str  # the folder within the repository
    doubts: tuple[str, ...]  # why others may not get what is here

    @property
    def is_local(self) -> bool:
        return "://" not in self.remote


class ReleasePin(NamedTuple):
    url: str  # of a zip on ContentDB


def _git(folder: Path, *words: str) -> str:
    """Empty if git fails, or is not installed."""
    with suppress(FormspecError):
        return git(folder, *words)
    return ""


def _is_tracked(folder: Path) -> bool:
    """A folder may lie in a repository and be no part of it, as mods do in Luanti's own."""
    return bool(_git(folder, "ls-tree", "HEAD"))


def public_url(url: str) -> str:
    """The address without a password or a token, and with no need for an SSH key."""
    if "://" not in url:
        over_ssh = re.fullmatch(r"(?:[^/]*@)?([^/\\:]{2,}):/?([^:].*)", url)
        return f"https://{over_ssh[1]}/{over_ssh[2]}" if over_ssh else url
    parts = urlsplit(url)
    if parts.scheme == "file":
        return url2pathname(parts.path)
    if "ssh" in parts.scheme:
        return f"https://{parts.hostname}{parts.path}"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _git_pin(folder: Path) -> GitPin | None:
    if not _is_tracked(folder) or not (remotes := _git(folder, "remote").split()):
        return None
    branches = _git(folder, "branch", "--remotes", "--contains", "HEAD").split()
    having = [name for name in remotes if any(b.startswith(f"{name}/") for b in branches)]
    name = min(having or remotes, key=lambda each: each != "origin")
    if not (remote := public_url(_git(folder, "config", "--get", f"remote.{name}.url"))):
        return None
    inner = _git(folder, "rev-parse", "--show-prefix").rstrip("/") or "."
    pin = GitPin(remote, _git(folder, "rev-parse", "HEAD"), inner, ())
    doubts = {
        "its remote is a folder on this computer": pin.is_local,
        "its commit may not be pushed": not having,
        "it has changes that are not committed": _git(folder, "diff", "--name-only", "HEAD", "."),
    }
    return pin._replace(doubts=tuple(filter(doubts.get, doubts)))


def _release_pin(folder: Path) -> ReleasePin | None:
    """Luanti writes the author and the release into what it installs from ContentDB."""
    for file in "game.conf", "modpack.conf", "mod.conf":
        settings = settings_of(folder / file) or {}
        author, release = settings.get("author"), settings.get("release", "")
        if author and re.fullmatch("[1-9][0-9]*", release):
            name = folder.name if file == "game.conf" else settings.get("name") or folder.name
            package = f"{quote(author, safe='')}/{quote(name, safe='')}"
            return ReleasePin(f"{CONTENT_DB}/packages/{package}/releases/{release}/download/")
    return None


def pin_of(folder: Path) -> GitPin | ReleasePin | None:
    """`folder` is a game, or a mod or modpack that is in no other modpack."""
    return _git_pin(folder) or _release_pin(folder)


def own_url(installed: Distribution) -> str | None:
    """What pip can install this very version from, going by what pip has recorded."""
    record = json.loads(installed.read_text("direct_url.json") or "{}")
    url, inner = public_url(record.get("url", "")), record.get("subdirectory")
    if "://" not in url:
        pin = _git_pin(Path(url)) if "dir_info" in record else None
        if not pin or pin.doubts:
            return None
        return f"git+{pin.remote}@{pin.commit}" + f"#subdirectory={pin.inner}" * (pin.inner != ".")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" + f"#subdirectory={inner}" * bool(inner)
    digest = record.get("archive_info", {}).get("hashes", {}).get("sha256")
    return f"{url}#sha256={digest}" + f"&subdirectory={inner}" * bool(inner) if digest else None
