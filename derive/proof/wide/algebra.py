"""Weighted sums of decision diagrams, and the logic that is made of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from heapq import heappop, heappush
from itertools import groupby

from derive.proof.budget import Budget
from derive.proof.wide.circuit import Circuit, Form
from derive.proof.wide.diagrams import Diagrams, Function, negated

_Terms = frozenset[tuple[int, int]]
"""Nodes with their weights."""
_State = tuple[int, _Terms]
"""A level, and the terms that began above it. Those that begin at it or below are yet to come."""

MOST_WORK = 1_000_000
"""The allowance that keeps one store of diagrams well below 1 GB."""

_TERMS_A_STEP = 8


class Algebra(Diagrams):
    """Diagrams whose levels ask for the inputs in a given order."""

    def __init__(self, order: Sequence[int], arity: int, allowance: int, budget: Budget) -> None:
        super().__init__(len(order), arity, allowance, budget)
        self.level_of = sorted(range(len(order)), key=order.__getitem__)
        self._totals: dict[_Terms, Function] = {}

    def inputs(self, amounts: Sequence[int]) -> list[Function]:
        return [self.choice(level, [(x, 0, 0) for x in amounts]) for level in self.level_of]

    def total(self, constant: int, parts: Iterable[tuple[int, Function]]) -> Function:
        """Return constant + Σ weight · function."""
        weights: dict[int, int] = {}
        for weight, (offset, scale, node) in parts:
            constant += weight * offset
            weights[node] = weights.get(node, 0) + weight * scale
        self.spend(1 + len(weights) // _TERMS_A_STEP)
        nodes = [node for node, weight in weights.items() if weight]
        if len(nodes) < 2:
            return (constant, weights[nodes[0]], nodes[0]) if nodes else (constant, 0, 0)
        factor = math.gcd(*weights.values()) * (1 if weights[min(nodes)] > 0 else -1)
        terms = frozenset([(node, weights[node] // factor) for node in nodes])
        if terms not in self._totals:
            self._totals[terms] = self._swept(terms)
        offset, scale, node = self._totals[terms]
        return (constant + factor * offset, factor * scale, node)

    def unless(self, truth: Function, exception: Function) -> Function:
        return self.positive(self.total(0, [(1, truth), (-1, exception)]))

    def both(self, one: Function, other: Function) -> Function:
        return self.unless(one, negated(other))

    def either(self, one: Function, other: Function) -> Function:
        return self.positive(self.total(0, [(1, one), (1, other)]))

    def larger(self, one: Function, other: Function) -> Function:
        excess = self.rectified(self.total(0, [(1, one), (-1, other)]))
        return self.total(0, [(1, other), (1, excess)])

    def truths(self, circuit: Circuit) -> list[Function]:
        """Return the rows on which each claim holds."""
        wires = self.inputs(circuit.amounts)

        def value(form: Form) -> Function:
            return self.total(form.constant, [(weight, wires[w]) for w, weight in form.terms])

        for form, is_parity in circuit.gates:
            if is_parity:
                operands = [wires[wire] for wire, _ in form.terms]
                lowest_first = sorted(operands, key=lambda truth: -self.levels[truth[2]])
                wires.append(reduce(self._differs, lowest_first, (form.constant, 0, 0)))
            else:
                wires.append(self.positive(value(form)))
        return [value(form) for form in circuit.outputs]

    def _differs(self, one: Function, other: Function) -> Function:
        count = self.total(0, [(1, one), (1, other)])
        return self.total(0, [(1, count), (-2, self.split(count, 1)[2])])

    def _swept(self, terms: _Terms) -> Function:
        """Add all terms at once: go down the levels to find the states, then build upwards."""
        ranked = sorted(terms, key=self._top)
        arrivals = [(level, list(group)) for level, group in groupby(ranked, self._top)][::-1]
        root: _State = (arrivals[-1][0], frozenset())
        levels, states = [root[0]], defaultdict[int, set[_Terms]](set, {root[0]: {root[1]}})
        moves: list[tuple[_State, list[tuple[int, _State]]]] = []
        built: dict[_State, Function] = {}
        while levels:
            level = heappop(levels)
            fresh = arrivals.pop()[1] if arrivals and arrivals[-1][0] == level else []
            next_arrival = arrivals[-1][0] if arrivals else self.depth
            for begun in states.pop(level):
                branches = self._advanced([*begun, *fresh], level, next_arrival)
                moves.append(((level, begun), branches))
                for _, (below, rest) in branches:
                    if not arrivals and len(rest) < 2:
                        node, weight = next(iter(rest), (0, 0))
                        built[below, rest] = (0, weight, node)
                        continue
                    if below not in states:
                        heappush(levels, below)
                    states[below].add(rest)
        for state, branches in reversed(moves):
            onward = [(gain, built[rest]) for gain, rest in branches]
            built[state] = self.choice(state[0], [(gain + o, s, n) for gain, (o, s, n) in onward])
        return built[root]

    def _advanced(
        self, terms: list[tuple[int, int]], level: int, next_arrival: int
    ) -> list[tuple[int, _State]]:
        """For each value of one input, return what the sum gains and the state that is left."""
        levels, edges = self.levels, self.edges
        self.spend(self.arity * (1 + len(terms) // _TERMS_A_STEP))
        asking = [(edges[node], weight) for node, weight in terms if levels[node] == level]
        waiting = {node: weight for node, weight in terms if levels[node] != level}
        branches = []
        for branch in range(self.arity):
            gain, weights = 0, waiting.copy()
            for node_edges, weight in asking:
                offset, scale, node = node_edges[branch]
                gain += weight * offset
                if left := weights.pop(node, 0) + weight * scale:
                    weights[node] = left
            below = min(map(levels.__getitem__, weights), default=next_arrival)
            branches.append((gain, (min(below, next_arrival), frozenset(weights.items()))))
        return branches

    def _top(self, term: tuple[int, int]) -> int:
        return self.levels[term[0]]
