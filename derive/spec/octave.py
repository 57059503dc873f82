"""Matrices typed as Octave and MATLAB have them: [-30 20 20; 10 -20 -20]."""

import re

from derive.spec.numbers import plain_minus
from derive.spec.values import Scalar, shortened

_COMMENT = re.compile(r"[%#].*")
_CONTINUATION = re.compile(r"\.\.\..*\n")
_NOT_IN_A_NUMBER = re.compile(r"[\s;,\[]")
_ROW_END = re.compile(r"[;\n\]]")
# Octave's rule: `a - b` is one entry, and `a -b` is two.
_GAP = re.compile(r"(?<![-+*/^(×·\s])\s+(?![*/^)×·\s]|[-+]\s)")


def is_matrix(text: str) -> bool:
    """Tell Octave text from one weight."""
    return bool(_NOT_IN_A_NUMBER.search(text)) and (
        any(mark in text for mark in ";,[") or len(_entries(text)) > 1
    )


def _entries(text: str) -> list[str]:
    """Split at the spaces that separate entries."""
    return _GAP.split(plain_minus(text).strip())


def rows(scalar: Scalar) -> list[list[Scalar]]:
    text = _COMMENT.sub("", _CONTINUATION.sub(" ", scalar.unfolded or scalar.text))
    if text.count("[") != text.count("]"):
        raise scalar.error("the square brackets of this matrix do not pair up", "close each one")
    lines = (line.replace("[", " ").strip().strip(",") for line in _ROW_END.split(text))
    return [_row(line, scalar) for line in lines if line.strip()]


def _row(line: str, scalar: Scalar) -> list[Scalar]:
    groups = [_entries(group) for group in line.split(",")]
    if len(groups) > 1 and any(len(group) > 1 for group in groups):
        raise scalar.error(
            f"`{shortened(line.strip())}` has commas between some numbers, spaces between others",
            "use one or the other, write decimals with a point, and end a row with `;`",
        )
    return [scalar.part(entry) for group in groups for entry in group]
