"""Frozen data: networks, claims, formulas and weights."""
