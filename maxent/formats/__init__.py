"""Readers and writers for tableaux, judgments, ratings and reports."""
