"""Spellers: weighted transducers between letters and segments.

speller.py      what its user sees: `pronounce`, `spell`, and the look-up of words
writer.py       the choice among spellings, by reading each back
kinds.py        whether a word is a spelling at all
breaks.py       syllable breaks in a spelling
dictionary.py   its dictionary
letters.py      spellings as labels
transducer.py   one direction: a conditional random field, whose best paths an n-gram rescores
pairs.py        its labels, each one input symbol with its outputs; and a word's alignments
cues.py         the weights of an input symbol's pairs, given the symbols around it
contexts.py     the contexts that those cues read
backoff.py      the n-gram of pairs
export.py       OpenFst
"""
