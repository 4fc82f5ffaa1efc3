"""The models: constraint grammars, feature PDFAs, n-grams, class bigrams, word dividers."""
