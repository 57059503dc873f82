"""The activations' own formulas."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import sympy

from derive.model.activations import Activation
from derive.symbolic.atoms import Term, difference, product, quotient, rational, total

AT_ZERO = Term("at_zero", r"\text{unspecified}")
"""What a step gives at 0 where the spec does not say."""


def exp(exponent: sympy.Expr) -> sympy.Expr:
    return sympy.exp(exponent, evaluate=False)


def _decay(z: sympy.Expr) -> sympy.Expr:
    return exp(product(sympy.S.NegativeOne, z))


FORMULAS: dict[str, Callable[[sympy.Expr], sympy.Expr]] = {
    "sigmoid": lambda z: quotient(sympy.S.One, total([sympy.S.One, _decay(z)])),
    "tanh": lambda z: sympy.tanh(z, evaluate=False),
    "relu": lambda z: sympy.Piecewise((z, z > 0), (0, True)),
    "linear": lambda z: z,
}
"""Of the activations that act on each unit alone, and do not jump."""


SLOPES: dict[str, Callable[[sympy.Expr, sympy.Expr], sympy.Expr]] = {
    "sigmoid": lambda z, a: product(a, difference(sympy.S.One, a)),
    "tanh": lambda z, a: difference(sympy.S.One, sympy.Pow(a, 2, evaluate=False)),
    "relu": lambda z, a: sympy.Piecewise((0, z <= 0), (1, z > 0), evaluate=False),
    "linear": lambda z, a: sympy.S.One,
}
"""g′(z) in terms of z and a = g(z), as it is worked by hand."""


def spellings(activation: Activation, at_zero: Fraction | None, z: sympy.Expr) -> list[sympy.Expr]:
    """Give g(z) in the ways that a textbook defines it."""
    if activation.name == "relu":
        return [sympy.Max(0, z)]
    written = applied(activation, at_zero, z)
    if activation.name == "tanh":
        return [written, quotient(difference(exp(z), _decay(z)), total([exp(z), _decay(z)]))]
    return [written]


def softmax(z: sympy.Expr, layer: Sequence[sympy.Expr]) -> sympy.Expr:
    return quotient(exp(z), total(map(exp, layer)))


def applied(activation: Activation, at_zero: Fraction | None, z: sympy.Expr) -> sympy.Expr:
    """Write an elementwise activation out."""
    if activation.jumps and activation.ideals:
        low, high = map(rational, activation.ideals)
        middle = AT_ZERO if at_zero is None else rational(at_zero)
        below = (low, z <= 0 if middle == low else z < 0)
        above = (high, z >= 0 if middle == high else z > 0)
        between = [(middle, sympy.Eq(z, 0))] * (middle not in (low, high))
        return sympy.Piecewise(below, *between, above, evaluate=not z.is_Symbol)
    return FORMULAS[activation.name](z)


@cache
def formula(activation: Activation, at_zero: Fraction | None) -> sympy.Lambda:
    z = sympy.Dummy("z", real=True)
    return sympy.Lambda(z, applied(activation, at_zero, z))
