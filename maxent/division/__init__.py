"""Word division: Allen's edge grammar, and models fitted to speakers' judgments."""
