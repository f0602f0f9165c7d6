"""Array types, and the vector arithmetic that every stage shares."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

# Not numpy.typing: importing it costs start-up time.
Array = np.ndarray[Any, np.dtype[Any]]

X, Y, Z = range(3)


def turn(first: int, second: int, degrees: float) -> Array:
    """The rotation from one axis toward another, for row vectors: `points @ turn(...)`."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cosine, sine = round(cosine), round(sine)
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = cosine
    matrix[first, second], matrix[second, first] = sine, -sine
    return matrix


def unit(vectors: Array) -> Array:
    """The vectors at length 1; a zero stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    result: Array = vectors / np.where(lengths > 0, lengths, 1)
    return result


def transformed(points: Array, matrix: Array) -> Array:
    """Apply an affine 4x4 matrix. All our matrices are for row vectors."""
    result: Array = points @ matrix[:3, :3] + matrix[3, :3]
    return result


def ranks(groups: Array) -> Array:
    """For sorted labels, how many equal ones come before each."""
    result: Array = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return result


def places(counts: Array, firsts: Array | int = 0) -> Array:
    """For each count, so many numbers upward from its first, all in one row."""
    ends = counts.cumsum()
    result: Array = (firsts + counts - ends).repeat(counts)
    result += np.arange(len(result))
    return result


def batches(counts: Array, size: int) -> Iterator[slice]:
    """Cuts `counts` into slices that add up to `size` at most. A larger count comes alone."""
    ends, start, done = counts.cumsum(), 0, 0
    while start < len(counts):
        end = max(int(ends.searchsorted(done + size, "right")), start + 1)
        yield slice(start, end)
        start, done = end, ends[end - 1]
