"""Scripts that print the figures in the docs. Run one as `python -m benchmarks.scoring`."""
