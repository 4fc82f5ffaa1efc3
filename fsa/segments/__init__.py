"""Segments and words: inventories, natural classes, transcriptions, syllables, lexicons."""
