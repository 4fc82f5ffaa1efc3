"""Deterministic acceptors: their products by pynini, and arithmetic on their tables."""
