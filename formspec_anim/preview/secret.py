"""The secret in the preview's address, and how it is kept from other accounts."""

import hmac
import html
import os
import re
import secrets
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from formspec_anim.base.disk import private_folder

_KEPT_FOR = 24 * 3600  # seconds after a preview has started or stopped


class PortSecret:
    """The next preview on the same port has the same secret, so an open tab goes on."""

    def __init__(self, port: int) -> None:
        folder = private_folder()
        self._file = folder / f"preview-{port}.secret" if folder else None
        self.text = self._kept() or secrets.token_hex(16)
        self.keep()

    def _kept(self) -> str | None:
        if self._file is None:
            return None
        for file in self._file.parent.glob("preview-*.secret"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_FOR:
                    file.unlink()
        with suppress(OSError, ValueError):
            if re.fullmatch("[0-9a-f]{32}", text := self._file.read_text("ascii")):
                return text
        return None

    def keep(self) -> None:
        """If this fails, the next preview only has another address."""
        if self._file is not None:
            with suppress(OSError):
                handle, draft = tempfile.mkstemp(dir=self._file.parent)  # only we may read it
                with os.fdopen(handle, "w", encoding="ascii") as file:
                    file.write(self.text)
                Path(draft).replace(self._file)

    def matches(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(), self.text.encode())

    def proof(self, challenge: str) -> bytes:
        """Shows a tab that we know its secret. Anybody may take the port of a stopped preview."""
        return hmac.digest(self.text.encode(), challenge.encode(), "sha256")


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """On Linux all accounts can read a browser's command line, so that names a private file."""
    if sys.platform in ("win32", "darwin"):
        _open(url)
        yield
    else:
        # A browser from a snap, as Ubuntu's is, sees neither /tmp nor hidden folders.
        home = Path(os.path.expanduser("~"))  # noqa: PTH111  # never raises
        folder = home if (home / "snap").is_dir() else None
        with tempfile.NamedTemporaryFile(prefix="formspec-anim-", suffix=".html", dir=folder) as to:
            to.write(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">'.encode())
            to.flush()
            _open(Path(to.name).as_uri())
            yield


def _open(url: str) -> None:
    # A browser in the terminal does not return until it is closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
