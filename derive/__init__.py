"""Equations, proofs and handouts from a short spec of a neural network."""

from derive.api import backprop, draw, equations, forward, load, solve, verify
from derive.errors import SpecError

__all__ = ["SpecError", "backprop", "draw", "equations", "forward", "load", "solve", "verify"]
