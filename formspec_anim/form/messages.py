"""What the client sends to the server while a form is open."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Address(NamedTuple):
    """The address of an inventory slot. The location is as `Scene.spelled` gives it."""

    location: str
    list_name: str
    place: int  # from 0


class Fields(NamedTuple):
    """The fields that `on_receive_fields` gets."""

    fields: Mapping[str, str]


class Move(NamedTuple):
    amount: int
    source: Address
    target: Address


class MoveSomewhere(NamedTuple):
    """A shift-click. The server chooses the slots."""

    amount: int
    source: Address
    location: str
    list_name: str


class Drop(NamedTuple):
    amount: int
    source: Address


class Craft(NamedTuple):
    amount: int
    location: str


class Closed(NamedTuple):
    """The player has closed the form. The fields that tell the server so come before it."""


Action = Move | MoveSomewhere | Drop | Craft
Message = Fields | Action | Closed


def action_text(action: Action, locate: Callable[[str], str]) -> str:
    """Write an action as the protocol does. `locate` gives the server's name for a location."""

    def slot(address: Address) -> str:
        return f"{locate(address.location)} {address.list_name} {address.place}"

    match action:
        case Move(amount, source, target):
            return f"Move {amount} {slot(source)} {slot(target)}"
        case MoveSomewhere(amount, source, location, list_name):
            return f"MoveSomewhere {amount} {slot(source)} {locate(location)} {list_name}"
        case Drop(amount, source):
            return f"Drop {amount} {slot(source)}"
        case Craft(amount, location):
            return f"Craft {amount} {locate(location)} "
