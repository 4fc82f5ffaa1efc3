"""Fitting models of word shapes to a lexicon: grammars, PDFAs, n-grams, class bigrams."""
