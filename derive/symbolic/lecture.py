"""The lecture's own derivations: counting products, vectorising a layer, and one-hot vectors."""

from typing import NamedTuple

import sympy

from derive.model.spec import Spec
from derive.symbolic.arrays import Grid
from derive.symbolic.atoms import Chain, in_order, product, quotient, replaced
from derive.symbolic.elision import MOST_UNITS, elided
from derive.symbolic.matrices import Matrices


class Products(NamedTuple):
    """How many products xᵢxⱼ with i ≤ j there are among n inputs."""

    derivation: Chain
    roughly: sympy.Expr
    """The leading term."""
    for_spec: Chain


def products(spec: Spec) -> Products:
    n, i, j = sympy.symbols("n i j", integer=True, positive=True)
    pairs = sympy.Sum(1, (j, i, n), (i, 1, n))
    by_first = sympy.Sum(sympy.summation(1, (j, i, n)), (i, 1, n))
    count = by_first.doit()
    above, below = sympy.fraction(sympy.factor(count))
    closed = quotient(product(*map(in_order, above.args)), below)
    size = sympy.Integer(len(spec.network.inputs))
    return Products(
        Chain(pairs, by_first.func(in_order(by_first.function), *by_first.limits), closed),
        quotient(*sympy.fraction(sympy.LT(count, n))),
        Chain(replaced(closed, {n: size}.get), count.subs(n, size)),
    )


def one_hot(matrices: Matrices) -> list[Grid | None]:
    """Give the wanted output for each class, with None for those that are elided."""
    outputs = matrices.symbols.network.outputs

    def wanted(found: int) -> Grid:
        return matrices.node_grid(outputs, lambda node, _: sympy.KroneckerDelta(node, found))

    return [None if node is None else wanted(node) for node in elided(outputs, MOST_UNITS)]
