"""The activation functions, as data. Each arithmetic implements them by name."""

from dataclasses import dataclass
from fractions import Fraction

Pair = tuple[Fraction, Fraction]
"""The numbers that stand for false and for true."""

ZERO_ONE: Pair = (Fraction(0), Fraction(1))
PLUS_MINUS: Pair = (Fraction(-1), Fraction(1))


@dataclass(frozen=True)
class Activation:
    name: str
    label: str
    """The name as prose spells it."""
    ideals: Pair | None
    """What stands for false and true; None where the spec's coding says so."""
    jumps: bool = False
    """Whether it jumps at 0, so that it has no slope and needs `at_zero`."""
    elementwise: bool = True


ACTIVATIONS = {
    activation.name: activation
    for activation in (
        Activation("sigmoid", "sigmoid", ZERO_ONE),
        Activation("tanh", "tanh", PLUS_MINUS),
        Activation("relu", "ReLU", None),
        Activation("step", "step", ZERO_ONE, jumps=True),
        Activation("sign", "sign", PLUS_MINUS, jumps=True),
        Activation("linear", "linear", None),
        Activation("softmax", "softmax", ZERO_ONE, elementwise=False),
    )
}

STEEPNESS = {"sigmoid": 1, "tanh": 2}
"""Each of these is the sigmoid of so many times z, stretched between its two ideal values."""
