"""Lets `python -m maxent.cli` stand for `phonofsa`."""

from maxent.cli import main

main()
