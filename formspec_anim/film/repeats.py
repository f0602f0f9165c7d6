"""Telling whether a picture has been drawn before."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha1

from formspec_anim.film.film import Film
from formspec_anim.film.frames import frames_of, reel_of
from formspec_anim.project.options import Options


class SeenPictures:
    """An animation is painted to its end only if another starts with the same frame."""

    def __init__(self) -> None:
        self._by_start = defaultdict[object, list[Callable[[], list[object]]]](list)

    def is_new(self, film: Film, options: Options, *, still: bool) -> bool:
        def frames() -> Iterator[object]:
            for frame in frames_of(film, reel_of(film, options, still=still), options):
                pixels = sha1(frame.image.tobytes(), usedforsecurity=False).digest()
                yield frame.image.size, frame.duration, pixels

        alike = self._by_start[still, next(frames())]
        whole = list if still else cache(lambda: list(frames()))
        if any(other() == whole() for other in alike):
            return False
        alike.append(whole)
        return True
