"""The notations of the textbooks, as a table. Symbols are LaTeX."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notation:
    name: str
    weights: str
    bias: str | None
    """None where a bias unit carries the bias, as column 0 of the matrix."""
    sum: str
    unit: str
    activation: str
    input: str
    brackets: tuple[str, str]
    """What encloses a layer's number."""
    input_layer: int
    first_weights: int
    """The number of the matrix that leaves the input layer."""
    product: Literal["Wa", "WTa", "aW"] = "Wa"

    @property
    def stores_columns(self) -> bool:
        """Whether its matrices have a column for each unit."""
        return self.product != "Wa"


SYMBOL_PARTS = ("weights", "bias", "sum", "unit", "activation", "input")
"""The parts that a spec may override, each with one symbol."""

NOTATIONS = {
    notation.name: notation
    for notation in (
        Notation("ng", r"\Theta", None, "z", "a", "g", "x", ("(", ")"), 1, 1),
        Notation("cs229", "W", "b", "z", "a", "g", "x", ("[", "]"), 0, 1),
        Notation("nielsen", "w", "b", "z", "a", r"\sigma", "x", ("", ""), 1, 2),
        Notation("goodfellow", "W", "b", "a", "h", "g", "x", ("(", ")"), 0, 1, "WTa"),
        Notation("bishop", "w", None, "a", "z", "h", "x", ("(", ")"), 0, 1),
        Notation("row", "W", "b", "Z", "A", "g", "X", ("(", ")"), 0, 1, "aW"),
    )
}
