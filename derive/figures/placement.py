"""Find each line's label a place on that line, clear of the other labels and lines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from derive.figures.drawing import Label, Point
from derive.figures.geometry import Box, half_size

_STOPS = tuple(step / 40 for step in range(4, 37))
_FAVOURITES = (0.5, 0.3, 0.25, 0.7, 0.75, 0.2, 0.8)
_NEAREST_FIRST = {
    favourite: sorted(_STOPS, key=lambda stop: abs(stop - favourite)) for favourite in _FAVOURITES
}
_AIR = 1 + 0.5j


class Track(NamedTuple):
    """A line, as evenly spaced points, and its label."""

    points: Sequence[Point]
    label: Label

    def at(self, share: float) -> Point:
        index, rest = divmod(share * (len(self.points) - 1), 1)
        start, end = self.points[int(index) : int(index) + 2]
        return start + rest * (end - start)


class Faults(NamedTuple):
    """What is wrong with a placing, worst first, so that the smaller tuple is the better one."""

    overlaps: int = 0
    crossings: int = 0
    """Lines that pass under another line's label."""
    drift: float = 0
    """How far the labels are from standing in one column."""


def place_labels(tracks: Sequence[Track], obstacles: Sequence[Box]) -> tuple[Faults, list[Label]]:
    """Try the labels at one share of their lines, moving those that collide; keep the best try."""
    halves = {
        i: half_size(track.label) + _AIR for i, track in enumerate(tracks) if track.label.latex
    }
    pieces = [(i, *ends) for i, track in enumerate(tracks) for ends in pairwise(track.points)]

    @cache
    def option(index: int, stop: float) -> tuple[Box, int, int]:
        centre, half = tracks[index].at(stop), halves[index]
        box = Box.about(centre, half)
        crossing = {i for i, start, end in pieces if _crosses(start - centre, end - centre, half)}
        return box, sum(map(box.overlaps, obstacles)), len(crossing - {index})

    def attempt(favourite: float) -> tuple[Faults, list[float]]:
        taken: list[Box] = []
        chosen = []
        for index in halves:
            options = []
            for stop in _NEAREST_FIRST[favourite]:
                box, blocked, crossings = option(index, stop)
                overlaps = blocked + any(map(box.overlaps, taken))
                options.append((Faults(overlaps, crossings, abs(stop - favourite)), stop, box))
                if not (overlaps or crossings):
                    break
            faults, stop, box = min(options)
            taken.append(box)
            chosen.append((faults, stop))
        total = Faults(*map(sum, zip(*(faults for faults, _ in chosen), strict=True)))
        return total, [stop for _, stop in chosen]

    attempts = []
    for favourite in _FAVOURITES:
        attempts.append(attempt(favourite))
        if not any(attempts[-1][0]):
            break
    faults, stops = min(attempts)
    return faults, [
        replace(tracks[index].label, at=tracks[index].at(stop))
        for index, stop in zip(halves, stops, strict=True)
    ]


def _crosses(start: Point, end: Point, half: Point) -> bool:
    """Whether a straight line meets the box that reaches `half` each way from the origin."""
    middle, reach = (start + end) / 2, (end - start) / 2
    across, down = abs(reach.real), abs(reach.imag)
    return (
        abs((middle * reach.conjugate()).imag) <= half.real * down + half.imag * across
        and abs(middle.real) <= half.real + across
        and abs(middle.imag) <= half.imag + down
    )
