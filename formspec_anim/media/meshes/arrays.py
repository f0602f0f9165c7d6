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


def enumerated(counts: Array, batch: int) -> Iterator[tuple[Array, Array]]:
    """Every pair `(i, j)` with `j < counts[i]`, in order, at most `batch` at a time."""
    ends = np.cumsum(counts)
    starts = ends - counts
    total = int(ends[-1]) if len(ends) else 0
    for start in range(0, total, batch):
        end = min(start + batch, total)
        shares = np.maximum(np.minimum(ends, end) - np.maximum(starts, start), 0)
        owners = np.repeat(np.arange(len(counts)), shares)
        yield owners, np.arange(start, end) - starts[owners]
