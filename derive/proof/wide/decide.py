"""The verdict on a claim with many rows.

A sieve clears rows in bulk and leaves the rest to the exact judge, so a sieve that is too coarse
costs time but never the truth. Sieves are tried in turn, the cheap ones first.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derive.model.claims import Claims, Row
from derive.model.spec import Spec
from derive.proof.budget import Budget
from derive.proof.rows import Verdict, judge
from derive.proof.scalar import AT_ZERO, AtZero
from derive.proof.wide.algebra import MOST_WORK, Algebra
from derive.proof.wide.circuit import Circuit
from derive.proof.wide.finding import Finding, Sieve, TooLargeError
from derive.proof.wide.order import network_walk, orders
from derive.proof.wide.saturated import DiagramSieve

_PATIENCE = 48
"""A sieve with more suspects than this, none of them guilty, gives way to the next."""
_STAIRS = (1, 16, 256)
_FIRST_WORK = 250_000
_SAMPLED_BLOCKS = 64

# Rough costs, to share out the effort. They are not clocked, so that the argument is repeatable.
_EDGES_A_NODE = 64
_EDGES_A_SECOND = 2 * 10**10
_WORK_A_SECOND = 200_000
_AFFORDABLE_SECONDS = 20
_WORK_A_ROW = 8
_LEAST_WORK = 500


class _TooCoarseError(Exception):
    """A sieve leaves more suspects than the judge has patience for."""


class _Search(NamedTuple):
    verdict: Verdict
    row: Row | None
    judged: int


def decide(spec: Spec, budget: Budget) -> Finding:
    """Decide the claim of a numeric spec, or raise `OutOfTime`."""
    claims = spec.claims
    assert claims
    seconds = _seconds_for_all_rows(spec, claims)
    most_blocks = math.inf if claims.table or seconds < _AFFORDABLE_SECONDS else _SAMPLED_BLOCKS
    first_work = min(_FIRST_WORK, int(seconds * _WORK_A_SECOND / 50))
    finding = _by_diagrams(spec, claims, budget, first_work)
    if finding is None:
        with suppress(TooLargeError, _TooCoarseError):
            finding = _by_blocks(spec, claims, budget, most_blocks, _PATIENCE)
    return (
        finding
        or _by_diagrams(spec, claims, budget, min(MOST_WORK, claims.row_count * _WORK_A_ROW))
        or _by_blocks(spec, claims, budget, math.inf, math.inf)
    )


def _seconds_for_all_rows(spec: Spec, claims: Claims) -> float:
    network = spec.network
    edges = sum(len(unit.sources) for unit in network.units)
    nodes = len(network.nodes) + len(claims.definitions)
    return min(claims.row_count, 2**100) * (edges + nodes * _EDGES_A_NODE) / _EDGES_A_SECOND


def _by_diagrams(spec: Spec, claims: Claims, budget: Budget, work: int) -> Finding | None:
    if claims.table or work < _LEAST_WORK:
        return None
    circuit = Circuit(claims)
    for order in orders(circuit, network_walk(spec.network, claims.units)):
        algebra = Algebra(circuit, order, work, budget)
        with suppress(TooLargeError):
            for stairs in _STAIRS:
                with suppress(_TooCoarseError):
                    sieve = DiagramSieve(spec.network, claims, algebra, stairs)
                    return settle(spec, sieve, _PATIENCE)
            return None
    return None


def _by_blocks(
    spec: Spec, claims: Claims, budget: Budget, most_blocks: float, patience: float
) -> Finding:
    from derive.proof.wide.blocks import BlockSieve  # NumPy is slow to load.

    return settle(spec, BlockSieve(spec.network, claims, budget, most_blocks), patience)


def settle(spec: Spec, sieve: Sieve, patience: float = math.inf) -> Finding:
    """Judge a sieve's suspects: first under every `at_zero` at once, then, if need be, apart."""
    search = partial(_search, spec, sieve, patience)
    together = search(AT_ZERO)
    is_split = sieve.meets_jump and together.verdict != "refuted"
    searches = [search([case]) for case in AT_ZERO] if is_split else [together]
    if blamed := next((found.row for found in searches if found.row), None):
        argument = f"This row was found by {sieve.method}, and then checked exactly."
        is_refuted = all(found.verdict == "refuted" for found in searches)
        return Finding("refuted" if is_refuted else "undecided", argument, blamed)
    worsts = [sieve.worst(case) for case in (AT_ZERO if is_split else AT_ZERO[:1])]
    row, bound = max(worsts, key=lambda w: math.inf if w.error_bound is None else w.error_bound)
    judged = any(found.judged for found in searches)
    rest = "; the rows that this left unclear were checked exactly" if judged else ""
    return Finding("proved", f"{sieve.argument}{rest}.", row, bound)


def _search(spec: Spec, sieve: Sieve, patience: float, cases: Sequence[AtZero]) -> _Search:
    """Look for a row that fails under all of these cases, or else for one that is undecided."""
    doubtful, judged = None, 0
    for judged, row in enumerate(sieve.suspects(cases), 1):
        if judged > patience:
            raise _TooCoarseError
        sieve.tick()
        outcomes = judge(spec, row, sieve.budget).by_case
        verdicts = {outcomes[case].verdict for case in cases}
        if verdicts == {"refuted"}:
            return _Search("refuted", row, judged)
        if verdicts != {"proved"}:
            doubtful = doubtful or row
    return _Search("undecided" if doubtful else "proved", doubtful, judged)
