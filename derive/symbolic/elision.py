"""Which parts of a wide network are printed. What is left out is never built."""

from collections.abc import Sequence
from typing import TypeVar

from derive.errors import SpecError
from derive.model.spec import Spec

MOST_UNITS = 8
MOST_TERMS = 12
MOST_IN_FULL = 50_000
"""How many weights can be printed with nothing elided."""

_T = TypeVar("_T")


def elided(items: Sequence[_T], most: int, *, full: bool = False) -> list[_T | None]:
    """Keep all of a few items, or else the first two and the last, with None for the dots."""
    if full or len(items) <= most:
        return list(items)
    return [items[0], items[1], None, items[-1]]


def refuse_too_many(spec: Spec, copies: int = 1) -> None:
    """Refuse to print a network in full, `copies` times over, if nobody could read it."""
    if (count := copies * spec.network.weight_count) > MOST_IN_FULL:
        raise SpecError(
            f"in full this would print {count:,} weights, and the limit is {MOST_IN_FULL:,}",
            spec.origin,
            "leave out `full`, and wide layers are elided",
        )
