"""Reads and checks the fields of a request from the page."""

from typing import Any, TypeVar

from formspec_anim.base.errors import FormspecError

T = TypeVar("T")
Json = dict[str, Any]

_LARGEST = 2**31 - 1


class BadRequestError(FormspecError):
    """A request is malformed, so it cannot have come from our page."""


class NotListedError(FormspecError):
    """A page asks for a file that this server does not preview."""


def checked(value: object, kind: type[T], name: str) -> T:
    if kind is float and type(value) is int:  # JSON has no 1.0
        value = float(checked(value, int, name))
    if not isinstance(value, kind) or type(value) is not kind:
        raise BadRequestError(f"`{name}` must be of the type {kind.__name__}")
    if isinstance(value, int) and abs(value) > _LARGEST:
        raise BadRequestError(f"`{name}` is too large")
    return value


def field(message: Json, name: str, kind: type[T], default: T | None = None) -> T:
    return checked(message.get(name, default), kind, name)
