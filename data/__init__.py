"""What ships with phonofsa: feature tables, constraint lists, the CMU dictionary, models."""
