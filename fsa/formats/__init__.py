"""Readers and writers, which turn files into domain objects and back."""
