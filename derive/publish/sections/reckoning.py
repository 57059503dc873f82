"""A step with rounded numbers in it is printed only if a reader who reckons it gets the result."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Self

import sympy

from derive.model.numerals import Numeral, given
from derive.proof.real import Real
from derive.proof.rounding import shown
from derive.symbolic.atoms import Omitted, Written, rational, replaced
from derive.symbolic.plain import plain
from derive.symbolic.printer import is_exact

_MORE_DIGITS = (2, 4, 6)
_READABLE = re.compile(r"-?[0-9./]+(e-?[0-9]{1,3})?")
_SLACK = 5
"""In units of the result's last digit."""


class Rounded(Written):
    """A result as it is printed, which can give more of its digits."""

    __slots__ = ("real",)
    real: Real

    def __new__(cls, real: Real, numeral: Numeral, term_id: str | None = None) -> Self:
        rounded = super().__new__(cls, numeral, term_id)
        rounded.real = real
        return rounded

    def _hashable_content(self) -> tuple[object, ...]:
        return (*super()._hashable_content(), self.real)


def leading_to(numbers: sympy.Expr, end: Written, digits: int) -> list[sympy.Expr]:
    """Give a step, with more digits if its numbers cancel. If that does not help, give nothing."""
    for step in _sharpened(numbers, digits):
        if _leads_to(step, end, digits):
            return [step]
    return []


def _sharpened(numbers: sympy.Expr, digits: int) -> Iterator[sympy.Expr]:
    def longer(count: int, part: sympy.Expr) -> sympy.Expr | None:
        if not isinstance(part, Written) or part.numeral.exact:
            return None
        if isinstance(part, Rounded):
            return Written(shown(part.real, count), part.id)
        return Written(given(part.value, count), part.id) if part.value else None

    yield numbers
    yield from (replaced(numbers, partial(longer, digits + more)) for more in _MORE_DIGITS)


def _leads_to(numbers: sympy.Expr, end: Written, digits: int) -> bool:
    may_be_undefined = numbers.has(sympy.Pow, sympy.log) and not numbers.has(sympy.exp)
    if numbers.has(Omitted) or (is_exact(numbers) and not may_be_undefined):
        return True
    printed = {each: _as_printed(each.numeral) for each in numbers.atoms(Written) | {end}}
    if None in printed.values():
        return False
    reckoned, wanted = plain(replaced(numbers, printed.get)).evalf(digits + 3), printed[end]
    if not (reckoned.is_real and wanted):
        return bool(reckoned.is_zero)
    last_digit = sympy.Integer(10) ** (Decimal(str(wanted.evalf())).adjusted() + 1 - digits)
    return bool(abs(reckoned - wanted) <= min(_SLACK * last_digit, abs(wanted) / 2))


def _as_printed(numeral: Numeral) -> sympy.Rational | None:
    """Read a numeral back, even a sum such as 1 − 9.36·10⁻¹⁴; None if it is too long or unknown."""
    parts = numeral.ascii.split(" + ")
    if all(map(_READABLE.fullmatch, parts)):
        return sympy.Add(*(rational(Fraction(part)) for part in parts))
    return None
