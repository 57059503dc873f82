"""A unit's weights, held so that a million of them cost little."""

from __future__ import annotations

import math
import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar, overload

from derive.model.polynomial import Polynomial, Weight

WEIGHT_ID = re.compile(r"t([1-9][0-9]{0,5})_([1-9][0-9]{0,5})_(0|[1-9][0-9]{0,5})")
"""Reads what `weight_id` writes."""

_W = TypeVar("_W", covariant=True)


class _MadeOnDemand(Sequence[_W]):
    @abstractmethod
    def _item(self, position: int) -> _W: ...

    @overload
    def __getitem__(self, index: int) -> _W: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_W]: ...
    def __getitem__(self, index: int | slice) -> _W | Sequence[_W]:
        positions = range(len(self))
        if isinstance(index, slice):
            return tuple(map(self._item, positions[index]))
        return self._item(positions[index])


@dataclass(frozen=True)
class Numbers(_MadeOnDemand[Fraction]):
    """Exact numbers over one denominator, so that a weighted sum is integer arithmetic."""

    numerators: tuple[int, ...]
    denominator: int

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> Numbers:
        common = math.lcm(*{value.denominator for value in values})
        return cls(tuple(v.numerator * (common // v.denominator) for v in values), common)

    def __len__(self) -> int:
        return len(self.numerators)

    def _item(self, position: int) -> Fraction:
        return Fraction(self.numerators[position], self.denominator)


@dataclass(frozen=True)
class Unknowns(_MadeOnDemand[Polynomial]):
    """Weights that the spec does not give: each is a symbol of its own."""

    layer: int
    unit: int
    length: int

    def __len__(self) -> int:
        return self.length

    def _item(self, position: int) -> Polynomial:
        return Polynomial.symbol(weight_id(self.layer, self.unit, position + 1))


def weight_id(layer: int, unit: int, column: int) -> str:
    """Name a weight as the lecture counts it: t1_2_0 is the bias of the second hidden unit."""
    return f"t{layer}_{unit}_{column}"


def packed(weights: Iterable[Weight]) -> Sequence[Weight]:
    """Hold weights as `Numbers` if none of them has a symbol."""
    row = tuple(weights)
    numbers = [weight for weight in row if isinstance(weight, Fraction)]
    return Numbers.of(numbers) if len(numbers) == len(row) else row
