"""Ordered rules as textbooks write them, and strata of rules and grammars."""
