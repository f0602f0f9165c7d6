"""A reference once it is looked up: which textures show when."""

from collections.abc import Iterator
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.findings import Finding, Span
from formspec_anim.form.elements.animated import Clip
from formspec_anim.media.library import Media
from formspec_anim.media.textures.syntax import files_in, missing_file
from formspec_anim.playing.animations.library import Library
from formspec_anim.playing.animations.reference import RANGES, Reference, split_name
from formspec_anim.schedule.clock import Clock
from formspec_anim.schedule.track import Track


class Prop(NamedTuple):
    texture: str
    x: float = 0
    y: float = 0
    rotation: int = 0

    @property
    def turned(self) -> str:
        return f"{self.texture}^[transformR{self.rotation}" if self.rotation else self.texture


class PerformancePart(NamedTuple):
    """One clip at its speed."""

    clip: Clip
    clock: Clock
    props: tuple[Prop, ...]

    @property
    def period(self) -> int:
        return self.clock.output_time(self.clock.track.period)


class Performance(NamedTuple):
    """All times are in milliseconds."""

    main: PerformancePart
    intro: PerformancePart | None
    duration: int | None
    blend_in: int
    blend_out: int
    gesture: bool

    @property
    def main_start(self) -> int:
        return self.intro.period if self.intro else 0

    @property
    def length(self) -> int | None:
        """The running time, or None for a loop."""
        if self.duration is None and self.main.clock.track.oneshot:
            return self.main_start + self.main.period
        return self.duration

    def part_at(self, time: int) -> tuple[PerformancePart, int]:
        """The part that plays, and when it began."""
        early = self.intro if time < self.main_start else None
        return (early, 0) if early else (self.main, self.main_start)

    def look_at(self, time: int) -> tuple[str, tuple[Prop, ...]]:
        part, start = self.part_at(time)
        return part.clip.texture_of(part.clock.frame_at(time - start)), part.props

    def next_change(self, time: int) -> int | None:
        part, start = self.part_at(time)
        change = part.clock.next_change(time - start)
        if time < self.main_start:
            return min(change or self.main_start, self.main_start)
        return None if change is None else start + change


class File(NamedTuple):
    role: str  # such as "frame 3", "intro frame 1" or "prop 2"
    name: str
    found: bool


def resolve(reference: Reference, library: Library) -> Performance:
    """What a canonical reference plays. A bare name is an activity first, then a sequence."""
    name = split_name(reference.get("name") or reference.get("activity") or "")
    intro = None
    if "texture" in reference:
        clip, reference = reference, {}
    elif name.bare in library.activities and not name.sequence:
        pool, first = library.activities[name.bare]
        clip = library.sequences[pool[reference.get("seed", 0) % len(pool)]]
        intro = library.sequences[first] if first and not reference.get("skip_intro") else None
    elif name.bare in library.sequences and "name" in reference:
        clip = library.sequences[name.bare]
    else:
        raise FormspecError(_unknown(reference, library))
    given = clip | reference
    return Performance(
        _part(clip, reference),
        _part(intro, reference) if intro else None,
        round(given["duration"] * 1000) if "duration" in given else None,
        round(((intro or clip) | reference).get("blend_in", 0) * 1000),
        round(given.get("blend_out", 0) * 1000),
        name.gesture,
    )


def files_of(performance: Performance, media: Media) -> list[File]:
    """The files of each frame and prop, and whether the media has them."""
    return [
        File(role, name, media.find(name) is not None)
        for role, texture in _textures(performance)
        for name, _ in files_in(texture)
    ]


def _textures(performance: Performance) -> Iterator[tuple[str, str]]:
    for prefix, part in ("intro ", performance.intro), ("", performance.main):
        if part:
            for frame in range(part.clip.frames):
                yield f"{prefix}frame {frame + 1}", part.clip.texture_of(frame)
            for number, prop in enumerate(part.props, 1):
                yield f"{prefix}prop {number}", prop.texture


def _part(clip: Reference, reference: Reference) -> PerformancePart:
    _, slowest, fastest = RANGES["speed"]
    speed = min(max(clip.get("speed", 1) * reference.get("speed", 1), slowest), fastest)
    frames, durations = clip["frames"], tuple(clip["durations"])
    track = Track(frames, durations, clip.get("oneshot", False))
    props = tuple(Prop(**prop) for prop in (clip | reference).get("props", ()))
    clock = Clock(track, round(speed * 10**6), 10**6)
    return PerformancePart(Clip(clip["texture"], frames, durations), clock, props)


def _unknown(reference: Reference, library: Library) -> str:
    name = split_name(reference.get("name") or reference["activity"])
    if "activity" in reference:
        kind, known = "activity", [*library.activities]
    elif name.sequence:
        kind, known = "sequence", [*library.sequences]
    else:
        kind, known = "animation", [*library.activities, *library.sequences]
    lack = "has" if library.path.exists() else "does not exist, so there is"
    return f"{library.path} {lack} no {kind} named `{name.bare}`{did_you_mean(name.bare, known)}"


def missing_findings(performance: Performance, media: Media, span: Span) -> list[Finding]:
    """A warning if a frame or a prop is not in the media."""
    missing = [file for file in files_of(performance, media) if not file.found]
    if not missing:
        return []
    problem = missing_file(media, missing[0].name)
    more = f"; {len(missing) - 1} more of its files are missing" if missing[1:] else ""
    message = f"{missing[0].role}: {problem.message}{more}"
    return [Finding("missing-frame", "warning", message, span, problem.help)]
