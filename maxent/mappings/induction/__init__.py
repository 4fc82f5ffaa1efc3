"""Induces a grammar from pairs of input and output."""
