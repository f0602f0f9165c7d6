"""One budget of work for a whole form. Parts that are within the limits can still add up."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from formspec_anim.base import limits

# So a client that shows ordinary forms for hours never runs out, and a few huge ones still add up.
_ALLOWANCE = 16 * 2**20


class Budget:
    """Work is counted in pixels of a texture's step. Other work is weighed against that."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, work: int, subject: str) -> None:
        total, self._spent = self._spent + work, min(self._spent + work, limits.FORM_WORK.most)
        limits.FORM_WORK.enforce(total, subject)

    def next_form(self) -> None:
        self._spent = max(self._spent - _ALLOWANCE, 0)

    def renew(self) -> None:
        self._spent = 0


_PICTURE: ContextVar[Budget] = ContextVar("picture")


@contextmanager
def one_picture() -> Iterator[None]:
    """Gives a picture its own budget for drawing, since an animation may have thousands."""
    token = _PICTURE.set(Budget())
    try:
        yield
    finally:
        _PICTURE.reset(token)


def spend_on_picture(work: int) -> None:
    _PICTURE.get(Budget()).spend(work, "all that the form draws")
