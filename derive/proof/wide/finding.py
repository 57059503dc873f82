"""What the methods for many rows find out."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from derive.model.claims import Row

Verdict = Literal["proved", "refuted", "undecided"]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    argument: str
    """One sentence on how the rows were covered."""
    row: Row
    """If refuted, a row that fails: for every `at_zero` if there is one, else for the low value.
    If undecided, a row that is to blame. If proved, the row whose bound comes out worst."""
    error_bound: Fraction | None = None
    """If proved, no claimed unit is further than this from its ideal value, on any row."""
