"""What all steps share: a signature that follows from their fields, and their text in a story."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, Field, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, dataclass_transform, get_args

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.story.values import ValueSyntax

if TYPE_CHECKING:
    from formspec_anim.playing.story.runner import StepRunner
    from formspec_anim.playing.story.story_run import StoryRunner

STEP_TYPES: dict[str, type[Step]] = {}  # by verb
# Options whose names Python does not allow.
_KEYWORDS = {"glide": "in", "where": "in", "duration": "for"}


class StepField(NamedTuple):
    name: str
    syntax: ValueSyntax
    option: str  # as written before `=`; "" for a value that is known by its position
    default: Any

    @property
    def is_required(self) -> bool:
        return self.default is MISSING


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Step:
    """One thing that a player does. A subclass `ClickStep` is the step `click`.

    Its fields have the types of `values.py`. Those after `KW_ONLY` are its options.
    """

    verb: ClassVar[str]
    fields: ClassVar[list[StepField]]
    needs_server: ClassVar[bool]
    needs_form: ClassVar[bool]
    needs_player: ClassVar[bool]  # one who has not left

    def __init_subclass__(
        cls, *, server: bool = False, form: bool = True, player: bool = True
    ) -> None:
        cls.verb = cls.__name__.removesuffix("Step").lower()
        cls.needs_server, cls.needs_form = server, form and not server
        cls.needs_player = player
        STEP_TYPES[cls.verb] = dataclass(frozen=True)(cls)
        cls.fields = list(map(_described, fields(cls)))

    def run(self, runner: StepRunner) -> Any:
        """Does the step. One that needs a story's file has `run_in_story` instead."""
        raise FormspecError(f"`{self.verb}` works only in a story's file")

    def run_in_story(self, story: StoryRunner) -> None:
        story.runner.do(self)

    def __str__(self) -> str:
        """The step as a line of a story."""
        words = (
            f"{each.option}=" * bool(each.option) + each.syntax.write(value)
            for each, value in self._given()
        )
        return " ".join(filter(None, [self.verb, *words]))

    def checked(self) -> Self:
        """Raises an error for a value that a story could not hold."""
        return replace(self, **{each.name: each.syntax.check(it) for each, it in self._given()})

    def _given(self) -> Iterator[tuple[StepField, Any]]:
        for each in self.fields:
            if (value := getattr(self, each.name)) != each.default:
                yield each, value


def _described(field: Field[Any]) -> StepField:
    kind, syntax = get_args(field.type)
    if not isinstance(syntax, ValueSyntax):  # it is `X | None`
        _, syntax = get_args(kind)
    option = _KEYWORDS.get(field.name, field.name) if field.kw_only else ""
    return StepField(field.name, syntax, option, field.default)


class FieldError(FormspecError):
    """A step has failed because of one of its values, which a story can then point at."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except FormspecError as error:
        raise FieldError(str(error), field) from None
