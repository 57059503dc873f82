"""Text and weight files in, model out: the only layer that knows how people type."""

from derive.spec.reader import SPEC_KEYS
from derive.spec.sources import load, load_block

__all__ = ["SPEC_KEYS", "load", "load_block"]
