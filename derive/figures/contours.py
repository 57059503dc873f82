"""The outlines of the regions into which a function of the plane sorts its points."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from derive.figures.drawing import Point
from derive.figures.geometry import simplified

Points = NDArray[np.complex128]
Classify = Callable[[Points], NDArray[np.int64]]

_CELL = 1.5
_HALVINGS = 7
_SPECK = 2.0

_Side = tuple[int, int]
"""Where an outline passes between two neighbouring samples: the inner one, then the outer one."""


class Region(NamedTuple):
    kind: int
    outline: list[Point]


class Survey:
    """A function sampled on a grid over a rectangle whose top left corner is the origin."""

    def __init__(self, classify: Classify, width: float, height: float) -> None:
        # Unlike counts each way keep the samples off a diagonal, where ties are likeliest.
        xs = np.linspace(0, width, 2 * round(width / _CELL / 2))
        ys = np.linspace(0, height, 2 * round(height / _CELL / 2) + 2)
        self._classify = classify
        self._points: Points = xs + 1j * ys[:, np.newaxis]
        self._kinds = classify(self._points.ravel()).reshape(self._points.shape)
        kinds = np.unique(self._kinds).tolist()
        loops = [(kind, loop) for kind in kinds for loop in self._outlines(kind)]
        self._borders = np.concatenate([loop[::3] for _, loop in loops])
        self.regions = [
            Region(kind, simplified(loop.tolist(), 0.08))
            for kind, loop in sorted(loops, key=lambda found: -_area(found[1]))
            if _area(loop) > _SPECK
        ]
        """Largest first. Holes are left out, since a smaller region is painted over each."""

    def room(self, region: Region, half: Point, avoid: Sequence[Point]) -> Point | None:
        """Find where a box that reaches `half` each way stands freest in a region, if it fits."""
        spots = self._points[::4, ::4][self._kinds[::4, ::4] == region.kind]
        spokes = np.array(region.outline) - spots[:, np.newaxis]
        spots = spots[np.angle(np.roll(spokes, -1, axis=1) * spokes.conj()).sum(axis=1) > 6]
        apart = np.concatenate([self._borders, avoid]) - spots[:, np.newaxis]
        clear = np.maximum(abs(apart.real) - half.real, abs(apart.imag) - half.imag).min(axis=1)
        if not clear.size or clear.max() < 1:
            return None
        best = spots[clear >= max(clear.max() - 2, 1)]
        return complex(best[abs(best - best.mean()).argmin()])

    def _outlines(self, kind: int) -> Iterator[Points]:
        """March round the squares of the grid, then bisect each side that the outline crosses."""
        following = _marched(np.pad(self._kinds == kind, 1))
        points = np.pad(self._points, 1, mode="edge").ravel()
        inner, outer = points[np.array(list(following)).T]
        for _ in range(_HALVINGS):
            middle = (inner + outer) / 2
            is_inside = self._classify(middle) == kind
            inner, outer = np.where(is_inside, middle, inner), np.where(is_inside, outer, middle)
        crossing = dict(zip(following, (inner + outer) / 2, strict=True))
        while following:
            side, loop = next(iter(following)), []
            while side in following:
                loop.append(crossing[side])
                side = following.pop(side)
            yield np.array(loop)


def _area(loop: Points) -> float:
    """Measure a loop, which is negative round a hole."""
    return float((loop.conj() * np.roll(loop, -1)).imag.sum()) / 2


def _marched(inside: NDArray[np.bool_]) -> dict[_Side, _Side]:
    """Map each crossing to the next one, going clockwise round the inside."""
    width, flat = inside.shape[1], inside.ravel()
    offsets = np.array([0, 1, width + 1, width])
    count = sum(np.roll(flat, -offset).astype(int) for offset in offsets)
    following = {}
    for square in np.flatnonzero(count % 4):
        corners = (square + offsets).tolist()
        for i, corner in enumerate(corners):
            if flat[corner] and not flat[after := corners[i - 3]]:
                while flat[corners[i - 1]]:
                    i -= 1
                following[corner, after] = corners[i], corners[i - 1]
    return following
