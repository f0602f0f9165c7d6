"""The bytes of the few messages that a player sends and reads."""

import struct
from collections.abc import Mapping
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.syntax.releases import PROTOCOLS
from formspec_anim.syntax.signature import Since

Position = tuple[int, int, int]
# A node and the place in front of its face, or an object's number, or nothing.
Pointed = tuple[Position, Position] | int | None

# What the server sends.
HELLO, ACCEPTED, DENIED, CHAT, MEDIA_LIST, CHANNEL_MESSAGE = 0x02, 0x03, 0x0A, 0x2F, 0x3C, 0x57
# What a click does.
PUNCH, DIG, PLACE, USE, USE_SECONDARY = 0, 2, 3, 4, 5
KEYS = ("up", "down", "left", "right", "jump", "aux1", "sneak", "dig", "place", "zoom")  # by bit

_DENIALS = {3: "its version does not fit", 5: "the name is not allowed", 6: "max_users is reached"}
_MAP_FORMAT = 29
_UNITS = 1000  # of a position, in one node


class PlayerPose(NamedTuple):
    position: tuple[float, float, float]
    pitch: float  # in degrees
    yaw: float
    slot: int  # of the hotbar, from 0
    keys: tuple[str, ...] = ()  # those that are held


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _counted(data: bytes, width: int = 1) -> bytes:
    count = len(data) // width
    limits.SENT_BYTES.enforce(count, f"a text of {count:,} bytes")
    return struct.pack(">H", count) + data


def _short(text: str) -> bytes:
    return _counted(_bytes(text))


def _long(data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + data


def kind_of(message: bytes) -> int:
    return int.from_bytes(message[:2], "big")


def introduce(name: str, release: Since) -> bytes:
    newest = PROTOCOLS[: release.minor + 1][-1]
    return struct.pack(">HBHHH", 0x02, _MAP_FORMAT, 0, PROTOCOLS[0], newest) + _short(name)


def register() -> bytes:
    """A new account's salt and verifier are only stored, and never checked."""
    return struct.pack(">H", 0x50) + _short("salt") + _short("verifier") + b"\0"


def ask_for_definitions(language: str) -> bytes:
    return struct.pack(">H", 0x11) + _short(language)


def ready(release: Since) -> bytes:
    head = struct.pack(">HBBxx", 0x43, 5, release.minor)
    return head + _short(f"5.{release.minor}.0") + struct.pack(">H", release.version)


def window(size: tuple[int, int], scaling: float, density: float, slot: float) -> bytes:
    width, height = size
    return struct.pack(">HIIffffx", 0x53, *size, scaling, density, width / slot, height / slot)


def join_channel(name: str) -> bytes:
    return struct.pack(">H", 0x17) + _short(name)


def channel_message(name: str, text: str) -> bytes:
    return struct.pack(">H", 0x19) + _short(name) + _short(text)


def chat(text: str) -> bytes:
    return struct.pack(">H", 0x32) + _counted(text.encode("utf-16-be", "replace"), 2)


def fields(form: str, node: Position | None, values: Mapping[str, str]) -> bytes:
    head = struct.pack(">H3h", 0x3B, *node) if node else struct.pack(">H", 0x3C)
    pairs = b"".join(_short(name) + _long(_bytes(value)) for name, value in values.items())
    return head + _short(form) + struct.pack(">H", len(values)) + pairs


def inventory_action(text: str) -> bytes:
    return struct.pack(">H", 0x31) + _bytes(text)


def _player(pose: PlayerPose) -> bytes:
    position = (round(each * _UNITS) for each in pose.position)
    look = round(pose.pitch * 100), round(pose.yaw * 100)
    keys = sum(1 << bit for bit, key in enumerate(KEYS) if key in pose.keys)
    return struct.pack(">3i12x2iIBB", *position, *look, keys, 100, 1)  # field of view, range


def stand(pose: PlayerPose) -> bytes:
    return struct.pack(">H", 0x23) + _player(pose)


def wield(slot: int) -> bytes:
    return struct.pack(">HH", 0x37, slot)


def click(action: int, pose: PlayerPose, pointed: Pointed) -> bytes:
    if isinstance(pointed, int):
        thing = struct.pack(">xBH", 2, pointed)
    else:
        thing = struct.pack(">xB6h", 1, *pointed[0], *pointed[1]) if pointed else b"\0\0"
    return struct.pack(">HBH", 0x39, action, pose.slot) + _long(thing) + _player(pose)


def read_chat(message: bytes) -> str:
    start = 6 + 2 * int.from_bytes(message[4:6], "big")  # past the sender's name
    length = 2 * int.from_bytes(message[start : start + 2], "big")
    return message[start + 2 : start + 2 + length].decode("utf-16-be", "replace")


def read_denial(message: bytes) -> str:
    length = int.from_bytes(message[3:5], "big")
    said = message[5 : 5 + length].decode(errors="replace")
    return said or _DENIALS.get(message[2], f"reason {message[2]}")


def channel_signal(name: str) -> bytes:
    """The empty message that the server itself sends on a channel."""
    return struct.pack(">H", CHANNEL_MESSAGE) + _short(name) + _short("") + _short("")
