"""Numbers, exactly as typed."""

import re
from decimal import Decimal
from fractions import Fraction

from derive.errors import SpecError
from derive.spec import limits
from derive.spec.values import Value, shortened

_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?0*([0-9]+))?")
_MINUS_SIGNS = str.maketrans("−–‒‐‑﹣－", "-------")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_NOT_FINITE = re.compile(r"[-+]?\.?(nan|inf|infinity|∞)", re.IGNORECASE)


def plain_minus(text: str) -> str:
    return text if text.isascii() else text.translate(_MINUS_SIGNS)


def may_group_thousands(text: str) -> bool:
    return bool(_THOUSANDS.fullmatch(plain_minus(text)))


def is_not_finite(text: str) -> bool:
    return bool(_NOT_FINITE.fullmatch(plain_minus(text)))


def decimal(text: str, spot: Value) -> Fraction | None:
    """Read a plain decimal, or return None for any other text."""
    if not (match := _DECIMAL.fullmatch(plain_minus(text))):
        if is_not_finite(text):
            hint = "every value must be finite; a network that gives these has diverged in training"
            raise spot.error(f"`{text}` is not a number", hint)
        return None
    digits, exponent = match.groups()
    if len(digits) > limits.NUMBER_DIGITS or (exponent and float(exponent) > limits.NUMBER_DIGITS):
        raise too_long(text, spot)
    return Fraction(Decimal(match[0]))


def too_long(text: str, spot: Value) -> SpecError:
    most = limits.NUMBER_DIGITS
    hint = f"a number may have {most:,} digits, and an exponent from -{most} to {most}"
    return spot.error(f"`{shortened(text)}` has too many digits to work with", hint)
