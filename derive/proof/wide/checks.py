"""What a claim asks of a network, as linear inequalities that any sieve can test.

Activations never fall, so most demands on a unit's value become demands on its sum. A row that
passes every check is right. One that does not may still be: the exact judge has the last word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from derive.model.activations import Pair
from derive.model.claims import Claims
from derive.model.network import Layer, Network
from derive.proof.scalar import AtZero
from derive.proof.wide.bounds import STEEPNESS, at_zero, logit


class Limit(NamedTuple):
    """`sign` · x > `bound`, or ≥ unless it is strict."""

    sign: int
    bound: Fraction
    strict: bool = True

    def admits(self, x: Fraction) -> bool:
        return self.sign * x > self.bound or (self.sign * x == self.bound and not self.strict)

    def last_failing(self, denominator: int, slack: Fraction = Fraction(0)) -> int:
        """Return the greatest k that may fail, if `sign` · x is within `slack` of k/denominator."""
        whole, rest = divmod((self.bound + slack) * denominator, 1)
        return whole - (not rest and not self.strict)


_NEVER = Limit(0, Fraction(0))


@dataclass(frozen=True)
class Check:
    """Where claim number `position` wants `wanted`, the unit less its rival keeps to a limit."""

    position: int
    wanted: bool
    limit: Limit
    unit: int
    on_sums: bool
    """Whether it speaks of the units' sums, or else of their values."""
    rival: int | None = None

    @property
    def nodes(self) -> tuple[int, ...]:
        return (self.unit,) if self.rival is None else (self.unit, self.rival)


def checks(network: Network, claims: Claims, case: AtZero) -> Iterator[Check]:
    """Yield the checks of each claimed unit, for false and then true, the cut's own first."""
    for position, unit in enumerate(claims.units):
        layer, ideals = network.layer_of(unit), network.ideals(unit)
        competes = claims.argmax and unit in network.outputs
        on_sums = layer.activation.elementwise
        for wanted in (False, True):
            for limit in _on_value(ideals, wanted, claims.tolerance, has_cut=not competes):
                if moved := _on_sum(layer, case, limit) if on_sums else limit:
                    yield Check(position, wanted, moved, unit, on_sums)
        always_rises = not layer.activation.jumps and layer.activation.name != "relu"
        for rival in network.outputs if competes else ():
            if rival != unit:
                by_sums = always_rises and network.layer_of(rival) is layer
                yield Check(position, True, Limit(1, Fraction(0)), unit, by_sums, rival)


def _on_value(
    ideals: Pair, wanted: bool, tolerance: Fraction | None, *, has_cut: bool
) -> Iterator[Limit]:
    towards = 1 if wanted else -1
    if has_cut:
        yield Limit(towards, towards * (ideals[0] + ideals[1]) / 2)
    if tolerance is not None:
        for sign in (towards, -towards):
            yield Limit(sign, sign * ideals[wanted] - tolerance, strict=False)


def _on_sum(layer: Layer, case: AtZero, limit: Limit) -> Limit | None:
    """Turn a limit on g(z) into one on z that ensures it; None where every z will do."""
    activation, sign = layer.activation, limit.sign
    if activation.ideals is None:
        return _before_relu(limit) if activation.name == "relu" else limit
    worst, best = activation.ideals[::sign]
    if limit.admits(worst):
        return None
    if activation.jumps:
        return Limit(sign, Fraction(0), strict=not limit.admits(at_zero(layer, case)))
    share = (limit.bound - sign * worst) / abs(best - worst)
    if share == 1:
        return _NEVER
    return Limit(sign, logit(share) / STEEPNESS[activation.name], limit.strict)


def _before_relu(limit: Limit) -> Limit | None:
    holds_at_zero = limit.admits(Fraction(0))
    if limit.sign > 0:
        return None if holds_at_zero else limit
    return limit if holds_at_zero else _NEVER
