"""A unit's weighted sum, in symbols or with numbers put in, unevaluated and in order."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice
from typing import TypeVar

import sympy

from derive.model.network import Layer, Unit
from derive.model.numerals import Numeral
from derive.model.spec import Spec
from derive.symbolic.atoms import Omitted, Written, product, rational, total
from derive.symbolic.elision import MOST_TERMS, elided
from derive.symbolic.functions import applied, softmax
from derive.symbolic.symbols import Symbols, to_sympy

_T = TypeVar("_T")
_MOST_PARTS = 1000


def elided_terms(
    items: Sequence[_T],
    term: Callable[[_T], sympy.Expr],
    *,
    most: int = MOST_TERMS,
    full: bool = False,
) -> list[sympy.Expr]:
    """Build the terms of a sum, with dots for the middle of a long one."""
    return [
        Omitted(lambda: map(term, items[2:-1])) if item is None else term(item)
        for item in elided(items, most, full=full)
    ]


def columns_of(layer: Layer, unit: Unit) -> Sequence[int]:
    """List the columns of a layer's matrix in which a unit has an edge, from 1."""
    return layer.weight_columns(unit)[unit.bias is not None :]


def weighted_sum(
    symbols: Symbols, unit: Unit, *, named: bool = False, full: bool = False
) -> sympy.Expr:
    """Give z in terms of the unit's sources: −30 + 20x₁ + 20x₂, or if `named`, with Θ for each."""
    layer = symbols.network.layer_of(unit.number)
    named = named or not layer.has_weights

    def term(column: int) -> sympy.Expr:
        return edge(symbols, unit, column, named=named)

    terms = elided_terms(columns_of(layer, unit), term, full=full)
    return _with_bias(symbols, unit, term(0), terms)


def edge(symbols: Symbols, unit: Unit, column: int, *, named: bool) -> sympy.Expr:
    """Give one term of a unit's sum."""
    weight = symbols.weight(unit, column) if named else symbols.entry(unit, column)
    if column == 0:
        one = symbols.bias_unit(unit.depth - 1)
        return product(weight, one) if named and one != 1 else weight
    source = symbols.value(symbols.network.layer_of(unit.number).columns[column - 1])
    is_turned = named and symbols.notation.product == "aW"
    return product(source, weight) if is_turned else product(weight, source)


def substituted(
    symbols: Symbols, unit: Unit, value: Callable[[int], Numeral], *, full: bool = False
) -> sympy.Expr:
    """Give z with `value(node)` for each source: −30 + 20(0) + 20(1)."""
    layer = symbols.network.layer_of(unit.number)

    def term(column: int) -> sympy.Expr:
        return product(symbols.entry(unit, column), Written(value(layer.columns[column - 1])))

    terms = elided_terms(columns_of(layer, unit), term, full=full)
    return _with_bias(symbols, unit, symbols.entry(unit, 0), terms)


def _with_bias(
    symbols: Symbols, unit: Unit, bias: sympy.Expr, terms: list[sympy.Expr]
) -> sympy.Expr:
    if unit.bias is None:
        return total(terms)
    is_threshold = symbols.network.layer_of(unit.number).typed.bias == "thresholds"
    return total([*terms, bias] if symbols.notation.bias or is_threshold else [bias, *terms])


def row_equations(spec: Spec, inputs: Sequence[Fraction]) -> list[sympy.Eq]:
    """Give each unit's z and activation for these inputs, exactly, in plain SymPy.

    Copied from layer to layer, an irrational sum would grow without bound. So one that has become
    large goes on by its name, which the equation before defines.
    """
    symbols = Symbols(spec)
    values = [rational(value) for value in inputs]
    equations = []
    for layer in spec.network.layers:
        names = [sympy.Symbol(symbols.sum(unit.number).name) for unit in layer.units]
        written = [_exact_sum(unit, values) for unit in layer.units]
        sums = [
            z if _is_small(z) else name
            for name, z in zip(names, map(_added_up, written), strict=True)
        ]
        for unit, name, working, z in zip(layer.units, names, written, sums, strict=True):
            is_softmax = not layer.activation.elementwise
            value = softmax(z, sums) if is_softmax else applied(layer.activation, layer.at_zero, z)
            values.append(value if value.is_number else sympy.Symbol(unit.name))
            equations += [
                sympy.Eq(name, working, evaluate=False),
                sympy.Eq(sympy.Symbol(unit.name), value, evaluate=False),
            ]
    return equations


def _is_small(expr: sympy.Expr) -> bool:
    return next(islice(sympy.preorder_traversal(expr), _MOST_PARTS, None), None) is None


def _exact_sum(unit: Unit, values: Sequence[sympy.Expr]) -> sympy.Expr:
    edges = zip(unit.weights, unit.sources, strict=True)
    terms = [product(to_sympy(weight), values[source]) for weight, source in edges]
    return total(terms if unit.bias is None else [to_sympy(unit.bias), *terms])


def _added_up(z: sympy.Expr) -> sympy.Expr:
    """Evaluate a sum of rationals. Any other stays as it is."""
    terms = [sympy.Mul.make_args(term) for term in sympy.Add.make_args(z)]
    if all(factor.is_Rational for factors in terms for factor in factors):
        return sympy.Add(*(sympy.Mul(*factors) for factors in terms))
    return z
