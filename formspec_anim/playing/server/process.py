"""Running the Luanti server out of sight, on loopback, and stopping it."""

import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from formspec_anim.base import children, files
from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.server.connection import LOOPBACK
from formspec_anim.playing.server.portable_install import isolated
from formspec_anim.project.servers import launch

_DEFAULTS = {
    "mg_name": "singlenode",
    "fixed_map_seed": "1",
    "chunksize": "1",
    "random_mod_load_order": "false",  # on in debug builds
    "world_start_time": "12000",
    "secure.trusted_mods": "",  # so that no game's own settings can name any
    "secure.http_mods": "",
}
# These keep the server private and the mods inside their world, so no --setting changes them.
_FIXED = {
    "bind_address": LOOPBACK,
    "ipv6_server": "false",
    "server_announce": "false",
    "prometheus_listener_address": f"{LOOPBACK}:0",
    "secure.enable_security": "true",
    "debug_log_level": "warning",
}
# Windows ends a text file at 0x1a, which would cut off the settings after it.
_NOT_ONE_LINE = re.compile(r'[\0-\x08\n-\x1f]|^\s*("""|\{\s*$)')
_HOMES = "HOME APPDATA XDG_CACHE_HOME LUANTI_USER_PATH MINETEST_USER_PATH TMPDIR TMP TEMP"


def _configuration(settings: Mapping[str, str], fixed: Mapping[str, str]) -> str:
    for key, value in settings.items():
        if key in fixed:
            raise FormspecError(f"the setting {key} cannot be changed: formspec-anim depends on it")
        if not re.fullmatch(r'[^\0- ="{}#]+', key) or _NOT_ONE_LINE.search(value):
            raise FormspecError(f"the setting {key!r} must be a plain name with a one-line value")
    return "".join(
        f"{key} = {value}\n" for key, value in {**_DEFAULTS, **settings, **fixed}.items()
    )


def _free_port() -> int:
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((LOOPBACK, 0))
            return int(probe.getsockname()[1])
    except OSError as error:
        raise FormspecError(f"cannot open a port on {LOOPBACK}: {error.strerror}") from None


@contextmanager
def _started(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with ExitStack() as stack:
        try:
            process = stack.enter_context(children.running(command, **options))
        except OSError as error:
            raise FormspecError(f"cannot start {command[0]}: {error.strerror}") from None
        yield process


@contextmanager
def temporary_world() -> Iterator[Path]:
    """The server's home, settings and log will be in the folder that holds it."""
    folder = tempfile.TemporaryDirectory(prefix="fsa", ignore_cleanup_errors=True)
    home = Path(folder.name)
    script = Path(__file__).with_name("remove_folder.py")
    command = [sys.executable, "-I", "-S", str(script), str(home)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=DEVNULL, stderr=DEVNULL, **children.APART
    ) as remover:
        try:
            yield (home / "w").resolve()  # short, since Lua cuts long paths in its messages
        finally:
            folder.cleanup()
            if not home.exists():  # otherwise a file is still open on Windows, and it tries again
                remover.kill()


@contextmanager
def running(
    program: Path, world: Path, settings: Mapping[str, str], fixed: Mapping[str, str]
) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """The server and its port. The user's `settings` may not change those that are `fixed`."""
    home, port = world.parent, _free_port()
    files.write_text(home / "server.conf", _configuration(settings, {**fixed, **_FIXED}))
    variables = dict.fromkeys(_HOMES.split(), str(home)) | {"LANGUAGE": "en", "TZ": "UTC"}
    command, env = launch(isolated(program, home), home, variables)
    command += ["--world", str(world), "--port", str(port)]
    command += ["--config", str(home / "server.conf"), "--logfile", str(home / "server.log")]
    # The world is thrown away, so nothing is gained by a slow, orderly shutdown.
    with (
        (home / "server.out").open("wb") as out,
        _started(command, cwd=home, env=env, stdin=DEVNULL, stdout=out, stderr=out) as process,
    ):
        yield process, port
