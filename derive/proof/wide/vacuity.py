"""Whether claims over very many rows say anything at all."""

import random
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from derive.model.claims import Claim, Claims, Row
from derive.model.formula import TRUE, Comparison
from derive.proof.budget import Budget
from derive.proof.wide.algebra import MOST_WORK, Algebra
from derive.proof.wide.circuit import Circuit
from derive.proof.wide.finding import TooLargeError
from derive.proof.wide.order import orders

_Examples = list[dict[bool, list[Fraction]]]
"""For each formula, inputs that make it false and inputs that make it true, if there are any."""

_PROBES = 24


def constant_values(claims: Claims, budget: Budget) -> tuple[bool | None, ...]:
    """For each formula, return the value that it has on every row, or None if it varies."""
    return tuple(None if len(seen) > 1 else True in seen for seen in _examples(claims, budget))


def row_without_one_winner(claims: Claims, outputs: Container[int], budget: Budget) -> Row | None:
    """Find a row on which the claims want more of these outputs true than one, or none."""
    claimed = zip(claims.units, claims.formulas, strict=True)
    count = tuple((Fraction(1), claim.formula) for unit, claim in claimed if unit in outputs)
    is_one = Claim(Comparison((count, ((Fraction(1), TRUE),)), ("==",)), claims.formulas[0].place)
    (seen,) = _examples(replace(claims, formulas=(is_one,)), budget)
    return claims.row(seen[False]) if False in seen else None


def _examples(claims: Claims, budget: Budget) -> _Examples:
    circuit = Circuit(claims)
    examples: _Examples = [{} for _ in claims.formulas]
    _probe(claims, circuit, examples)
    if _is_full(examples):
        return examples
    for work in (MOST_WORK // 16, MOST_WORK):
        for order in orders(circuit):
            with suppress(TooLargeError):
                _solve(claims, circuit, examples, Algebra(order, len(claims.values), work, budget))
                return examples
    _scan(claims, examples, budget)
    return examples


def _probe(claims: Claims, circuit: Circuit, examples: _Examples) -> None:
    """Try a few rows, which is enough to show that most formulas vary."""
    chance = random.Random(0)
    for _ in range(_PROBES):
        digits = chance.choices(range(len(claims.values)), k=claims.input_count)
        truths = circuit.run([circuit.amounts[digit] for digit in digits])
        inputs = [claims.values[digit] for digit in digits]
        for seen, truth in zip(examples, truths, strict=True):
            seen.setdefault(bool(truth), inputs)
        if _is_full(examples):
            return


def _solve(claims: Claims, circuit: Circuit, examples: _Examples, algebra: Algebra) -> None:
    for seen, truth in zip(examples, algebra.truths(circuit), strict=True):
        for value in {False, True} - seen.keys():
            if path := next(algebra.rows(truth, value), None):
                seen[value] = [claims.values[path[level]] for level in algebra.level_of]


def _scan(claims: Claims, examples: _Examples, budget: Budget) -> None:
    from derive.proof.wide.batches import batches  # NumPy is slow to load.

    for batch in batches(claims, claims.input_count, claims.input_count):
        budget.tick(batch.fraction_done, "reading the claim")
        for seen, truths in zip(examples, batch.wanted, strict=True):
            for column in (int(truths.argmin()), int(truths.argmax())):
                if (value := bool(truths[column])) not in seen:
                    seen[value] = list(batch.row(column).inputs)
        if _is_full(examples):
            return


def _is_full(examples: _Examples) -> bool:
    return all(len(seen) > 1 for seen in examples)
