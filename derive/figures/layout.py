"""Lay a network's columns and links out on the page, with room for every label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from derive.figures.cells import Cell, Outline, Place
from derive.figures.drawing import SMALL_SIZE, Hook, Label, Path, Segment, Shape, Style
from derive.figures.geometry import bounds, half_size, trace, unit
from derive.figures.placement import Faults, Track, place_labels

_EDGE = Style("muted", arrow=True)
_CROWDED_EDGE = Style("faint", width=0.6)
_CROWD = 20
_NARROWEST_GAP = 46.0
_ROOM_BESIDE_LABEL = 42.0
_GROWTH = 0.14
_PATIENCE = 4
"""How often a gap grows merely to keep lines from passing under other lines' labels."""


@dataclass(frozen=True)
class Link:
    """An edge into a column, from any earlier one."""

    source: str
    target: str
    label: Label


@dataclass(frozen=True)
class Column:
    """A layer. Each column that a link passes through has a lane with its source's id."""

    cells: tuple[Cell, ...]
    links: tuple[Link, ...] = ()
    caption: tuple[str, ...] = ()
    matrix: str = ""
    """What to call the links together."""


def laid_out(columns: Sequence[Column]) -> list[Shape]:
    """Spread the columns on each side of a gap until its labels fit, as in the end they must."""
    outlines = [Outline.holding(column.cells) for column in columns]
    growth = [0] * len(columns)
    while True:
        places = _places(columns, outlines, growth)
        units = [
            [shape for cell in column.cells for shape in cell.shapes(placed[cell.id])]
            for column, placed in zip(columns, places, strict=True)
        ]
        shapes: list[Shape] = []
        settled = True
        for depth, column in enumerate(columns[1:], 1):
            faults, wires = _wired(column, places[: depth + 1], units[depth - 1] + units[depth])
            shapes += wires
            if faults.overlaps or (faults.crossings and growth[depth] < _PATIENCE):
                growth[depth] += 1
                settled = False
        if settled:
            shapes += (shape for column in units for shape in column)
            return [*shapes, *_captions(columns, places, max(bounds(s).bottom for s in shapes))]


def _places(
    columns: Sequence[Column], outlines: Sequence[Outline], growth: Sequence[int]
) -> list[dict[str, Place]]:
    spans = [sum(_steps(column.cells)) or 1 for column in columns]
    needs = [
        outline.pitch * (1 + _GROWTH * max(growth[depth : depth + 2]))
        for depth, outline in enumerate(outlines)
    ]
    tallest = max(need * span for need, span in zip(needs, spans, strict=True))
    rows = [
        _heights(column.cells, min(max(needs), tallest / span))
        for column, span in zip(columns, spans, strict=True)
    ]
    x, places = 0.0, []
    for depth, (column, outline) in enumerate(zip(columns, outlines, strict=True)):
        if depth:
            climb = max(rows[depth][-1] - rows[depth - 1][0], rows[depth - 1][-1] - rows[depth][0])
            gap = _gap(columns[depth - 1], column) * (1 + _GROWTH * growth[depth])
            x += outlines[depth - 1].reach + max(gap, 0.55 * climb) + outline.reach
        cells = zip(column.cells, rows[depth], strict=True)
        places.append({cell.id: Place(complex(x, y), outline) for cell, y in cells})
    return places


def _steps(cells: Sequence[Cell]) -> Iterator[float]:
    return ((upper.share + lower.share) / 2 for upper, lower in pairwise(cells))


def _heights(cells: Sequence[Cell], pitch: float) -> list[float]:
    """Space a column's cells so that its units, lanes aside, are centred on 0."""
    offsets = list(accumulate(_steps(cells), initial=0.0))
    solid = [offset for offset, cell in zip(offsets, cells, strict=True) if cell.kind != "lane"]
    return [pitch * (offset - (solid[0] + solid[-1]) / 2) for offset in offsets]


def _gap(before: Column, column: Column) -> float:
    def widest(labels: Sequence[Label]) -> float:
        return max((2 * half_size(label).real for label in labels), default=0)

    weights = widest([link.label for link in column.links])
    captions = widest([Label(latex, 0j, SMALL_SIZE) for latex in before.caption + column.caption])
    return max(_NARROWEST_GAP, weights + _ROOM_BESIDE_LABEL, captions - 20)


def _wired(
    column: Column, places: Sequence[dict[str, Place]], units: Sequence[Shape]
) -> tuple[Faults, list[Shape]]:
    """Draw the links into a column. Their labels all stand in the gap before it."""
    is_labelled = any(link.label.latex for link in column.links)
    style = _EDGE if is_labelled or len(column.links) <= _CROWD else _CROWDED_EDGE
    paths: list[Shape] = []
    tracks = []
    for link in column.links:
        stops = [placed[link.source] for placed in places[:-1] if link.source in placed]
        path = _route([*stops, places[-1][link.target]], style, link.label.hook)
        paths.append(path)
        if is_labelled:
            before = path.segments[-2][-1] if len(stops) > 1 else path.start
            last_leg = replace(path, start=before, segments=path.segments[-1:])
            tracks.append(Track(list(trace(last_leg)), link.label))
    faults, labels = place_labels(tracks, [bounds(shape) for shape in units if tracks])
    return faults, [*paths, *labels]


def _route(stops: Sequence[Place], style: Style, hook: Hook | None) -> Path:
    """Join two units straight, or else curve through the lanes between them."""
    source, *lanes, target = stops
    leaving = unit(stops[1].inlet - source.outlet)
    start = pen = source.outlet + leaving * source.radius
    arriving = unit(target.inlet - stops[-2].outlet)
    segments: list[Segment] = []
    for lane in lanes:
        pull = (lane.inlet - pen).real / 2.5
        segments += [(pen + leaving * pull, lane.inlet - pull, lane.inlet), (lane.outlet,)]
        pen, leaving = lane.outlet, 1
    end = target.inlet - arriving * (target.radius + 0.6)
    pull = (end - pen).real / 2.5
    segments.append((pen + pull, end - arriving * pull, end) if lanes else (end,))
    return Path(start, tuple(segments), style, hook=hook)


def _captions(
    columns: Sequence[Column], places: Sequence[dict[str, Place]], floor: float
) -> Iterator[Label]:
    xs = [
        placed[column.cells[0].id].centre.real
        for column, placed in zip(columns, places, strict=True)
    ]
    for column, (before, x) in zip(columns[1:], pairwise(xs), strict=True):
        if column.matrix:
            yield Label(column.matrix, complex((before + x) / 2, floor + 2))
    top = floor + (18 if any(column.matrix for column in columns) else 12)
    for column, x in zip(columns, xs, strict=True):
        for row, latex in enumerate(column.caption):
            yield Label(latex, complex(x, top + 12 * row), SMALL_SIZE, colour="muted")
