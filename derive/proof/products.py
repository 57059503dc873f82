"""Products, quotients and logarithms of exact Reals, which gradients need and verdicts do not.

A product is kept as powers of its factors, each scaled to a normal form. So h · (1/h) is exactly
1, and gradients that mirror each other cancel to exactly 0.
"""

import math
from collections import Counter
from fractions import Fraction

from flint import arb

from derive.proof.real import Atom, Real

_FEW_TERMS = 4


class _Powers(Atom):
    """u^i v^j …, from the arguments u, i, v, j, …"""

    def powers(self) -> dict[Real, int]:
        exponents = (exponent.constant for exponent in self.arguments[1::2])
        return dict(zip(self.arguments[::2], exponents, strict=True))

    def evaluate(self, *balls: arb) -> arb:
        pairs = zip(balls[::2], self.arguments[1::2], strict=True)
        return math.prod((base**exponent.constant for base, exponent in pairs), start=arb(1))


class _Logarithm(Atom):
    """ln u, from u and the exact u − 1, which keeps the digits of a u that is all but 1."""

    def evaluate(self, *balls: arb) -> arb:
        u, excess = balls
        return excess.log1p() if abs(excess) < 0.5 else u.log()


def times(u: Real, v: Real) -> Real:
    if (factor := v.rational) is not None:
        return u * factor
    if (factor := u.rational) is not None:
        return v * factor
    (first, powers), (second, others) = _factored(u), _factored(v)
    powers.update(others)
    return _multiplied(powers) * (first * second)


def inverse(u: Real) -> Real:
    if (number := u.rational) is not None:
        return Real.of(1 / number)
    coefficient, powers = _factored(u)
    return _multiplied(Counter({base: -power for base, power in powers.items()})) * (
        1 / coefficient
    )


def log(u: Real) -> Real:
    return Real.of(0 if u.rational == 1 else _Logarithm.of(u, u - 1))


def compact(u: Real) -> Real:
    """Wrap a long sum as one term, so that the sums that it enters do not copy it."""
    return Real.of(_Powers.of(u, Real.of(1))) if len(u.terms) > _FEW_TERMS else u


def _factored(u: Real) -> tuple[Fraction, Counter[Real]]:
    leading = min(u.terms, key=id)
    coefficient = Fraction(u.terms[leading], u.denominator)
    if isinstance(leading, _Powers) and len(u.terms) == 1 and not u.constant:
        return coefficient, Counter(leading.powers())
    return coefficient, Counter({u * (1 / coefficient): 1})


def _multiplied(powers: Counter[Real]) -> Real:
    bases = sorted((base for base, power in powers.items() if power), key=hash)
    if not bases:
        return Real.of(1)
    if len(bases) == 1 and powers[bases[0]] == 1:
        return bases[0]
    return Real.of(_Powers.of(*(part for base in bases for part in (base, Real.of(powers[base])))))
