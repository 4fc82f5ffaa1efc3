"""Inducing constraints and tiers from a lexicon."""
