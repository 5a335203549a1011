"""Finds the rules and pictures of a page in an image of it without its text."""

import numpy as np
from numpy.typing import NDArray

from skeptree.readers.pdf.model import Rect

_EDGE = 10  # of 255. Edges, not ink, so that a tinted page or a shaded row is only its outline.
_DEEPEST = 7
_MOST = 600

_Mask = NDArray[np.bool_]


def find_marks(pixels: NDArray[np.uint8], scale: float) -> list[Rect]:
    if pixels.min() > 255 - _EDGE:
        return []
    shades = pixels.astype(np.int16)
    edges = np.zeros(pixels.shape, bool)
    edges[1:] = np.abs(shades[1:] - shades[:-1]) > _EDGE
    edges[:, 1:] |= np.abs(shades[:, 1:] - shades[:, :-1]) > _EDGE
    found: list[Rect] = []
    _cut(edges, 0, 0, 0, found)
    return [Rect(r.x0 / scale, r.y0 / scale, r.x1 / scale, r.y1 / scale) for r in found]


def _stretches(flags: _Mask, gap: int) -> list[tuple[int, int]]:
    places = np.flatnonzero(flags)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > gap)
    starts, ends = [places[0], *places[breaks + 1]], [*places[breaks], places[-1]]
    return [(int(start), int(end) + 1) for start, end in zip(starts, ends, strict=True)]


def _cut(mask: _Mask, x: int, y: int, depth: int, found: list[Rect]) -> None:
    """Cuts along blank strips; where there are none, lifts off the lines of a frame or grid and goes on."""
    for top, bottom in _stretches(np.asarray(mask.any(axis=1)), 1):
        parts = _stretches(np.asarray(mask[top:bottom].any(axis=0)), 3)
        for left, right in parts:
            part = mask[top:bottom, left:right]
            small = bottom - top <= 4 or right - left <= 4 or part.size < 900
            if small or depth >= _DEEPEST or len(found) > _MOST:
                found.append(Rect(x + left, y + top, x + right, y + bottom))
            elif len(parts) > 1 or _lift_lines(part, x + left, y + top, found):
                _cut(part, x + left, y + top, depth + 1, found)
            else:
                found.append(Rect(x + left, y + top, x + right, y + bottom))


def _lift_lines(part: _Mask, x: int, y: int, found: list[Rect]) -> bool:
    height, width = part.shape
    across = [(a, b) for a, b in _stretches(part.sum(axis=1) > 0.85 * width, 1) if b - a <= 4]
    down = [(a, b) for a, b in _stretches(part.sum(axis=0) > 0.85 * height, 1) if b - a <= 4]
    for top, bottom in across:
        found.append(Rect(x, y + top, x + width, y + bottom))
        part[top:bottom] = False
    for left, right in down:
        found.append(Rect(x + left, y, x + right, y + height))
        part[:, left:right] = False
    return bool(across or down)
