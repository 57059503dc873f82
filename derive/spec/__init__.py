"""Reads specs and weight files into the model. Later layers never see how they were typed."""

from derive.spec.reader import SPEC_KEYS
from derive.spec.sources import load, load_block

__all__ = ["SPEC_KEYS", "load", "load_block"]
