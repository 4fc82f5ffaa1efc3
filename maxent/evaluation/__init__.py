"""Comparing models with human ratings, and the measures that experimenters control for."""
