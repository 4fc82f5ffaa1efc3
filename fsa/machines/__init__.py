"""Acceptors as arrays: their products by pynini, and sums over their paths."""
