"""A formula, then the same with one example's numbers in it, and then the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from derive.model.numerals import Numeral, given
from derive.proof.backward import SLOPES, Backward
from derive.proof.real import Real, total
from derive.proof.rounding import shown
from derive.proof.scalar import Pass
from derive.symbolic.atoms import Applied, Chain, Omitted, Term, Written, replaced
from derive.symbolic.plain import plain
from derive.symbolic.printer import is_exact
from derive.symbolic.symbols import Symbols

_LARGEST_EXPONENT = 4000


def numeral(symbols: Symbols, value: Real) -> Numeral:
    """Round a result. Unless the spec sets the digits, a short one stays exact."""
    rational = None if symbols.spec.digits else value.rational
    if rational is not None and (whole := given(rational, symbols.digits)).exact:
        return whole
    return shown(value, symbols.digits)


def result(symbols: Symbols, value: Real) -> Written:
    return Written(numeral(symbols, value))


def valued(name: sympy.Expr, symbols: Symbols, value: Real) -> Chain:
    return Chain(name, result(symbols, value))


def concluded(
    symbols: Symbols, sides: Sequence[sympy.Expr], numbers: sympy.Expr, value: Real
) -> Chain:
    """End a chain in a value, by way of the numbers that it comes from where those help."""
    end = result(symbols, value)
    # After rounded numbers, an exact 0 would have to follow ≈.
    hides_zero = value.rational == 0 and not is_exact(numbers)
    helps = numbers.args and not hides_zero and _leads_to(numbers, end)
    return Chain(*sides, *([numbers] if helps else []), end)


@dataclass(frozen=True)
class Substitution:
    symbols: Symbols
    state: Pass
    backward: Backward | None = None

    def numeral(self, node: int) -> Numeral:
        """Round a node's value. An input is as it was typed."""
        value = self.state.values[node]
        if node < len(self.symbols.network.inputs) and value.rational is not None:
            return given(value.rational, self.symbols.digits)
        return numeral(self.symbols, value)

    def worked(self, *sides: sympy.Expr, value: Real) -> Chain:
        """Continue a chain with its last side in numbers, and with the value."""
        return concluded(self.symbols, sides, self.put_in(sides[-1]), value)

    def put_in(self, formula: sympy.Expr) -> sympy.Expr:
        return replaced(formula, self._number)

    def _number(self, part: sympy.Expr) -> sympy.Expr | None:
        symbols = self.symbols
        if isinstance(part, Applied) and self.backward:
            return result(symbols, self.slope(part.args[0].role[1]))
        match part.role if isinstance(part, Term) else None:
            case ("one",):
                return sympy.S.One
            case ("weight", node, column):
                return symbols.entry(symbols.network.unit(node), column)
            case ("value", node):
                return Written(self.numeral(node), part.id)
            case ("target", node) if self.backward:
                return symbols.written(self.backward.targets[node])
            case (kind, node):
                return result(symbols, self.value(kind, node))
        return None

    def value(self, kind: str, node: int) -> Real:
        """Return a unit's "z", "delta" or "pull"."""
        if kind == "z" or not self.backward:
            return self.state.sums[node]
        return self.backward.deltas[node] if kind == "delta" else total(self.backward.pulls[node])

    def slope(self, node: int) -> Real:
        return SLOPES[self.symbols.network.layer_of(node).activation.name](self.state.values[node])


def _leads_to(numbers: sympy.Expr, end: Written) -> bool:
    """Whether the printed numbers come near the result. Where they all but cancel, they do not."""
    numerals = [each.numeral for each in numbers.atoms(Written) | {end}]
    if numbers.has(Omitted, Applied, sympy.exp):
        return True
    if any(abs(each.exponent) > _LARGEST_EXPONENT for each in numerals):
        return False
    if is_exact(numbers) and not numbers.has(sympy.Pow, sympy.log):
        return True
    reckoned, wanted = plain(replaced(numbers, _as_printed)).evalf(), replaced(end, _as_printed)
    return bool(reckoned.is_real and abs(reckoned - wanted) <= abs(wanted) / 2)


def _as_printed(part: sympy.Expr) -> sympy.Rational | None:
    return sympy.Rational(Fraction(part.numeral.ascii)) if isinstance(part, Written) else None
