"""Running the Luanti server out of sight, on loopback, and stopping it."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from formspec_anim.base import children, files
from formspec_anim.base.errors import FormspecError

_LOOPBACK = "127.0.0.1"
_DEFAULTS = {
    "mg_name": "singlenode",
    "fixed_map_seed": "1",
    "chunksize": "1",
    "random_mod_load_order": "false",  # on in debug builds
    "time_speed": "0",
    "dedicated_server_step": "0.02",
    "nodetimer_interval": "0.1",
    "active_block_mgmt_interval": "0.1",
    "deprecated_lua_api_handling": "none",
}
# These keep the server private and the mods inside their world, so no --setting changes them.
_FIXED = {
    "bind_address": _LOOPBACK,
    "ipv6_server": "false",
    "server_announce": "false",
    "prometheus_listener_address": f"{_LOOPBACK}:0",
    "secure.enable_security": "true",
    "debug_log_level": "warning",
}


def _configuration(settings: Mapping[str, str]) -> str:
    for key, value in settings.items():
        if key in _FIXED:
            raise FormspecError(f"the setting {key} cannot be changed: capture depends on it")
        if not re.fullmatch(r'[^\s="{}#]+', key) or re.search(r'[\r\n]|^\s*("""|\{\s*$)', value):
            raise FormspecError(f"the setting {key!r} must be a plain name with a one-line value")
    return "".join(
        f"{key} = {value}\n" for key, value in {**_DEFAULTS, **settings, **_FIXED}.items()
    )


def _free_port() -> int:
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((_LOOPBACK, 0))
            return int(probe.getsockname()[1])
    except OSError as error:
        raise FormspecError(f"cannot open a port on {_LOOPBACK}: {error.strerror}") from None


@contextmanager
def running(
    program: Path, world: Path, settings: Mapping[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """The server's home, settings and log are in the folder that holds `world`."""
    home = world.parent
    files.write_text(home / "server.conf", _configuration(settings))
    command = [str(program), *([] if "server" in program.name.lower() else ["--server"])]
    command += ["--world", str(world), "--port", str(_free_port())]
    command += ["--config", str(home / "server.conf"), "--logfile", str(home / "server.log")]
    homes = ("HOME", "XDG_CACHE_HOME", "LUANTI_USER_PATH", "MINETEST_USER_PATH")
    # The world is thrown away, so nothing is gained by a slow, orderly shutdown.
    with (home / "server.out").open("wb") as output, ExitStack() as stack:
        started = children.running(
            command,
            cwd=home,
            env=os.environ | dict.fromkeys(homes, str(home)) | {"LANGUAGE": "en"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        try:
            process = stack.enter_context(started)
        except OSError as error:
            raise FormspecError(f"cannot start {program}: {error.strerror}") from None
        yield process


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def logged_errors(world: Path) -> list[str]:
    """The server's error lines, without their stack traces."""
    lines = re.findall(r"(?m)^\S+ \S+ ERROR\[\w+\]: (.*)$", _text(world.parent / "server.log"))
    trace = re.compile(r"stack traceback:|\t|\s*$")
    return [line.strip() for line in lines if not trace.match(line)]


def last_output(world: Path) -> str:
    """For a program that stopped before it had a log."""
    lines = _text(world.parent / "server.out").strip().splitlines()
    return lines[-1] if lines else "it printed nothing"
