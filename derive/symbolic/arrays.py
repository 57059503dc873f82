"""Vectors and matrices as SymPy objects, which check each other's shapes."""

# mypy: allow-subclassing-any
from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from derive.symbolic.atoms import Applied, Term

Shape = tuple[Any, Any]


class Array(sympy.MatrixExpr):
    """A vector or a matrix by its name."""

    def __new__(cls, name: str, tex: str, shape: Shape) -> Array:
        array: Array = sympy.Basic.__new__(cls, Term(name, tex), sympy.Tuple(*shape))
        return array

    @property
    def term(self) -> Term:
        term: Term = self.args[0]
        return term

    @property
    def shape(self) -> Shape:
        return self.args[1][0], self.args[1][1]


class Grid(sympy.MatrixExpr):
    """A matrix written out. Only the entries that are printed are built: its `args`, by rows."""

    entry: Callable[[int, int], sympy.Expr]
    size: tuple[int, int]
    shown: tuple[Sequence[int | None], Sequence[int | None]]
    """The rows and the columns that are printed, with None for dots."""

    def __new__(
        cls,
        entry: Callable[[int, int], sympy.Expr],
        size: tuple[int, int],
        rows: Sequence[int | None],
        columns: Sequence[int | None],
    ) -> Grid:
        entries = (entry(i, j) for i in rows if i is not None for j in columns if j is not None)
        grid: Grid = sympy.Basic.__new__(cls, *entries)
        grid.entry, grid.size, grid.shown = entry, size, (rows, columns)
        return grid

    def _hashable_content(self) -> tuple[int]:
        return (id(self),)

    @property
    def shape(self) -> Shape:
        return sympy.Integer(self.size[0]), sympy.Integer(self.size[1])

    def turned(self) -> Grid:
        """Write its transpose out."""
        return Grid(lambda i, j: self.entry(j, i), self.size[::-1], *self.shown[::-1])


class Mapped(sympy.MatrixExpr):
    """g of each entry of an array, or with no g, the softmax of each vector in it."""

    function: type[Applied] | None

    def __new__(cls, function: type[Applied] | None, array: sympy.MatrixExpr) -> Mapped:
        mapped: Mapped = sympy.Basic.__new__(cls, array)
        mapped.function = function
        return mapped

    def _hashable_content(self) -> tuple[object, ...]:
        return (self.args[0], id(self.function))

    @property
    def shape(self) -> Shape:
        shape: Shape = self.args[0].shape
        return shape


class Extended(sympy.MatrixExpr):
    """A column with a bias unit put on top, which textbooks do in words."""

    def __new__(cls, column: sympy.MatrixExpr, bias_unit: sympy.Expr) -> Extended:
        extended: Extended = sympy.Basic.__new__(cls, column, bias_unit)
        return extended

    @property
    def shape(self) -> Shape:
        rows, columns = self.args[0].shape
        return rows + 1, columns
