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


def tanh_by_exponentials(z: sympy.Expr) -> sympy.Expr:
    return quotient(difference(exp(z), _decay(z)), total([exp(z), _decay(z)]))


def softmax(z: sympy.Expr, layer: Sequence[sympy.Expr]) -> sympy.Expr:
    return quotient(exp(z), total(map(exp, layer)))


def applied(activation: Activation, at_zero: Fraction | None, z: sympy.Expr) -> sympy.Expr:
    """Write an elementwise activation out."""
    if activation.jumps and activation.ideals:
        low, high = map(rational, activation.ideals)
        middle = AT_ZERO if at_zero is None else rational(at_zero)
        return sympy.Piecewise((low, z < 0), (high, z > 0), (middle, True))
    return FORMULAS[activation.name](z)


@cache
def formula(activation: Activation, at_zero: Fraction | None) -> sympy.Lambda:
    z = sympy.Dummy("z", real=True)
    return sympy.Lambda(z, applied(activation, at_zero, z))
