"""Printed equations as ordinary SymPy, which `subs`, `diff` and `lambdify` accept.

Symbols take the names that a spec gives them (`x1`, `a2_1`, `t1_2_0`), g is written out, and
whatever was elided or rounded is restored.
"""

from itertools import takewhile

import sympy

from derive.symbolic.arrays import Array, Extended, Grid, Mapped
from derive.symbolic.atoms import Applied, Chain, Omitted, Term, Written, rational
from derive.symbolic.functions import softmax


def equation(chain: Chain) -> sympy.Eq:
    """Equate the last of the names that a chain starts with to the end of the chain."""
    names = list(takewhile(lambda side: isinstance(side, Term | Array), chain.args[:-1]))
    left = names[-1] if names else chain.args[0]
    return sympy.Eq(plain(left), plain(chain.args[-1]), evaluate=False)


def plain(expr: sympy.Basic) -> sympy.Basic:
    match expr:
        case Term():
            return sympy.Symbol(expr.name)
        case Written(value=None):
            return (sympy.Rational if expr.numeral.exact else sympy.Float)(expr.numeral.ascii)
        case Written(value=value) if value is not None:
            return rational(value)
        case Omitted():
            return sympy.Add(*map(plain, expr.terms()))
        case Applied():
            return expr.formula(plain(expr.args[0]))
        case Array() | Grid() | Mapped() | Extended():
            return _plain_matrix(expr)
    return expr.func(*map(plain, expr.args)) if expr.args else expr


def _plain_matrix(expr: Array | Grid | Mapped | Extended) -> sympy.MatrixExpr:
    match expr:
        case Array():
            return sympy.MatrixSymbol(expr.term.name, *map(plain, expr.shape))
        case Grid():
            return sympy.ImmutableMatrix(*expr.size, lambda i, j: plain(expr.entry(int(i), int(j))))
        case Extended():
            return sympy.ImmutableMatrix([1, *plain(expr.args[0]).as_explicit()])
    return _mapped(expr, plain(expr.args[0]))


def _mapped(mapped: Mapped, array: sympy.MatrixExpr) -> sympy.MatrixExpr:
    if not all(size.is_Integer for size in array.shape):
        return _of_any_size(mapped, array)
    entries = array.as_explicit()
    if mapped.function:
        return entries.applyfunc(mapped.function.formula)
    vector = list(entries)
    return entries.applyfunc(lambda z: softmax(z, vector))


def _of_any_size(mapped: Mapped, array: sympy.MatrixExpr) -> sympy.MatrixExpr:
    if mapped.function:
        return array.applyfunc(mapped.function.formula)
    i, j = sympy.symbols("i j", cls=sympy.Dummy)
    rows, columns = array.shape
    divisor = sympy.Sum(sympy.exp(array[i, j]), (i, 0, rows - 1), (j, 0, columns - 1))
    return array.applyfunc(sympy.exp) / divisor
