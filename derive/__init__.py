"""Equations, proofs and handouts from a short spec of a neural network."""
