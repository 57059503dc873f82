"""Values for the symbols, each set proved by `verify` before it is accepted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product

from derive.model.formula import RELATIONS
from derive.model.network import Layer
from derive.model.spec import Spec
from derive.proof.budget import Budget
from derive.proof.scalar import run
from derive.proof.solve.inequalities import Inequality, Side
from derive.proof.solve.lattice import round_point
from derive.proof.solve.system import System, excluded
from derive.proof.verify import verify

SHARPNESS = (Fraction(1, 100), Fraction(1, 10))
"""How near its ideal values a gate is to come: weaker ones fail when they are wired together."""
SATURATED = Fraction(10)
"""A sum this far from 0 saturates a sigmoid, so its weights are sought in multiples of this."""

_STEPS = tuple(map(Fraction, (1, "1/2", "1/10", "1/100")))
_MOST_BRANCHES = 64


@dataclass(frozen=True)
class Example:
    values: Mapping[str, Fraction]
    spec: Spec
    """The spec with these numbers in place."""
    closeness: Fraction | None
    """The tolerance to which it was proved, which may be finer than the spec's own."""


def saturates(layer: Layer) -> bool:
    return layer.activation.ideals is not None and not layer.activation.jumps


def can_be_sharp(spec: Spec) -> bool:
    assert spec.claims
    return all(saturates(spec.network.layer_of(unit)) for unit in spec.claims.units)


def targets(system: System) -> Iterator[System]:
    """Yield what an example should meet, from the most desirable down to the claim itself."""
    own = system.reading.claims.tolerance
    for tolerance in SHARPNESS if can_be_sharp(system.spec) else ():
        if own is None or tolerance < own:
            yield system.with_tolerance(tolerance)
    yield system


def first_proved(
    spec: Spec, target: System, offers: Iterable[Mapping[str, Fraction]], budget: Budget
) -> Example | None:
    for values in offers:
        budget.tick(0, "checking an example")
        if not _is_assumed(spec, values):
            continue
        solved = replace(spec, network=spec.network.at(values), assumptions=())
        held_to_target = replace(solved, claims=target.spec.claims)
        if verify(held_to_target, budget, brief=True).verdict == "proved":
            return Example(values, solved, target.reading.claims.tolerance)
    return None


def linear_example(system: System, budget: Budget) -> Example | None:
    """Find round values for symbols in which the inequalities are linear."""
    hidden = fixed_values(system)
    is_smooth = all(
        saturates(system.spec.network.layer_of(u.number)) for u in system.owners.values()
    )
    steps = (SATURATED, SATURATED / 2, *_STEPS) if is_smooth else _STEPS
    for target in targets(system):
        inequalities = [each.at(hidden) for each in target.inequalities]
        points = (
            round_point([*inequalities, *branch], system.symbols, steps, budget)
            for branch in islice(_branches(system.spec), _MOST_BRANCHES)
        )
        if example := first_proved(system.spec, target, filter(None, points), budget):
            return example
    return None


def _is_assumed(spec: Spec, values: Mapping[str, Fraction]) -> bool:
    found = ((each.relation, each.expression.at(values)) for each in spec.assumptions)
    return all(isinstance(x, Fraction) and RELATIONS[relation](x, 0) for relation, x in found)


def _branches(spec: Spec) -> Iterator[tuple[Inequality, ...]]:
    """Yield each way to make the assumptions with `!=` true: above 0 or below it."""
    ways = (
        [Inequality(expression, Side(sign, strict=True), Fraction(0)) for sign in (1, -1)]
        for expression in excluded(spec)
    )
    return product(*ways)


def fixed_values(system: System) -> dict[str, Fraction]:
    """Approximate the hidden values that no symbol affects."""
    network = system.spec.network.at(dict.fromkeys(system.symbols, Fraction(0)))
    rows = {value.inputs for value in system.named.values()}
    passes = {
        row.inputs: run(network, row.inputs, "middle") for row in system.sums if row.inputs in rows
    }
    return {
        name: Fraction(float(passes[value.inputs].values[value.unit].ball(80).mid()))
        for name, value in system.named.items()
    }
