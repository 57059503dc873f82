"""Affine decision diagrams: integer functions of the inputs, held without listing the rows.

A node asks for one input and has an edge for each value that the input may take. An edge carries
an offset and a scale, so a weighted sum of n inputs has just n nodes, and f shares all its nodes
with a + b·f. Nodes are kept in a normal form, so equal functions are equal tuples. A truth value
is a function that is 0 or 1.

Nothing here recurses on Python's stack: a diagram may be thousands of levels deep.
"""

import math
from bisect import bisect_right
from collections.abc import Generator, Iterator, Sequence
from typing import Any, TypeVar

from derive.proof.budget import Budget
from derive.proof.wide.finding import TooLargeError

Function = tuple[int, int, int]
"""(offset, scale, node) stands for offset + scale · node. A constant has scale 0 and node 0."""

Split = tuple[Any, Any, Function]
"""Of a function f and a cut: the greatest value of f up to the cut, the least one above it (each
infinite if there is none), and the truth of f > cut."""

FALSE: Function = (0, 0, 0)
TRUE: Function = (1, 0, 0)

_T = TypeVar("_T")
_Steps = Generator["_Steps[_T]", _T, _T]
"""A recursive function, which yields its recursive calls and is sent their results."""

_WORK_BETWEEN_TICKS = 2000
_BITS_A_STEP = 1024


def negated(truth: Function) -> Function:
    return (1 - truth[0], -truth[1], truth[2])


class Diagrams:
    """A store of nodes. Level 0 is asked first, and each input has `arity` values."""

    def __init__(self, depth: int, arity: int, allowance: int, budget: Budget) -> None:
        """`allowance` caps the work, in steps of about one new node, and with it the memory."""
        self.depth, self.arity = depth, arity
        self.levels = [depth]
        self.edges: list[tuple[Function, ...]] = [()]
        self._lows, self._highs = [0], [0]
        self._nodes: dict[tuple[int, tuple[Function, ...]], int] = {}
        self._splits: dict[int, tuple[list[int], list[Split]]] = {}
        self._rectified: dict[Function, Function] = {}
        self._allowance, self._budget = allowance, budget
        self._work = self._next_tick = 0

    def spend(self, steps: int) -> None:
        self._work += steps
        if self._work > self._next_tick:
            if self._work > self._allowance:
                raise TooLargeError
            self._next_tick = min(self._work + _WORK_BETWEEN_TICKS, self._allowance)
            self.tick()

    def tick(self) -> None:
        self._budget.tick(self._work / self._allowance, "building decision diagrams")

    def choice(self, level: int, branches: Sequence[Function]) -> Function:
        """Return the function that asks for the input at a level, and then takes one branch."""
        base, lead, _ = first = branches[0]
        self.spend(self.arity // 2)
        if branches.count(first) == self.arity:
            return first
        # In normal form a node is 0 on its first row, and its numbers have no common factor.
        factor = 0
        for offset, scale, _ in branches:
            factor = math.gcd(factor, offset - base, scale)
            lead = lead or offset - base or scale
        factor = factor if lead > 0 else -factor
        edges = tuple([((o - base) // factor, s // factor, n) for o, s, n in branches])
        node = self._nodes.setdefault((level, edges), len(self.levels))
        if node == len(self.levels):
            lows, highs = zip(*map(self.extremes, edges), strict=True)
            low, high = min(lows), max(highs)
            self.levels.append(level)
            self.edges.append(edges)
            self._lows.append(low)
            self._highs.append(high)
            if size := (high - low).bit_length() // _BITS_A_STEP:
                self.spend(size * self.arity)
        return (base, factor, node)

    def extremes(self, function: Function) -> tuple[int, int]:
        """Return the least and the greatest value over all rows."""
        offset, scale, node = function
        one, other = offset + scale * self._lows[node], offset + scale * self._highs[node]
        return (one, other) if scale > 0 else (other, one)

    def branches(self, function: Function, level: int) -> list[Function]:
        """Return what is left of a function for each value of the input at its top or above."""
        offset, scale, node = function
        if self.levels[node] > level:
            return [function] * self.arity
        return [(offset + scale * o, scale * s, n) for o, s, n in self.edges[node]]

    def split(self, function: Function, cut: int) -> Split:
        """Compare a function with a number."""
        return self._known_split(function, cut) or _unwound(self._new_split(function, cut))

    def positive(self, function: Function) -> Function:
        return self.split(function, 0)[2]

    def rectified(self, function: Function) -> Function:
        """Return max(function, 0)."""
        return _unwound(self._rectify(function))

    def rows(self, function: Function, value: int) -> Iterator[list[int]]:
        """Yield the rows where a function has a value, as the branch taken at each level."""
        path = [0] * self.depth
        waiting = [(0, 0, function)]
        while waiting:
            level, branch, rest = waiting.pop()
            if self.split(rest, value - 1)[1] != value:
                continue
            if level:
                path[level - 1] = branch
            if level == self.depth:
                yield path.copy()
            else:
                onward = enumerate(self.branches(rest, level))
                waiting += reversed([(level + 1, *step) for step in onward])

    def _known_split(self, function: Function, cut: int) -> Split | None:
        offset, scale, node = function
        low, high = self.extremes(function)
        if cut < low:
            return (-math.inf, low, TRUE)
        if cut >= high:
            return (high, math.inf, FALSE)
        if high - low == abs(scale):
            step = 1 if scale > 0 else -1
            return (low, high, ((offset - low) // abs(scale), step, node))
        if node not in self._splits:
            return None
        # One split serves every cut in its gap, which is what keeps thresholds small.
        starts, splits = self._splits[node]
        inner_cut = _inner_cut(function, cut)
        below, above, truth = splits[bisect_right(starts, inner_cut) - 1]
        if not below <= inner_cut < above:
            return None
        if scale > 0:
            return (offset + scale * below, offset + scale * above, truth)
        return (offset + scale * above, offset + scale * below, negated(truth))

    def _new_split(self, function: Function, cut: int) -> _Steps[Split]:
        node, inner_cut = function[2], _inner_cut(function, cut)
        parts = []
        for edge in self.edges[node]:
            part = self._known_split(edge, inner_cut) or (yield self._new_split(edge, inner_cut))
            parts.append(part)
        belows, aboves, truths = zip(*parts, strict=True)
        below = max(belows)
        starts, splits = self._splits.setdefault(node, ([], []))
        place = bisect_right(starts, below)
        starts.insert(place, below)
        splits.insert(place, (below, min(aboves), self.choice(self.levels[node], truths)))
        if size := below.bit_length() // _BITS_A_STEP:
            self.spend(size)
        return self.split(function, cut)

    def _rectify(self, function: Function) -> _Steps[Function]:
        low, high = self.extremes(function)
        if low >= 0 or high <= 0:
            return function if low >= 0 else FALSE
        if function not in self._rectified:
            level, parts = self.levels[function[2]], []
            for branch in self.branches(function, level):
                parts.append((yield self._rectify(branch)))
            self._rectified[function] = self.choice(level, parts)
        return self._rectified[function]


def _inner_cut(function: Function, cut: int) -> int:
    """Return the cut on a function's node that parts the rows as this one does."""
    offset, scale, _ = function
    return (cut - offset) // scale if scale > 0 else (offset - cut - 1) // -scale


def _unwound(steps: _Steps[_T]) -> _T:
    stack, result = [steps], None
    while stack:
        try:
            stack.append(stack[-1].send(result))  # type: ignore[arg-type]
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result  # type: ignore[return-value]
