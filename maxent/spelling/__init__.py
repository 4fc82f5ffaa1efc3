"""Fitting spellers.

fitting.py      from a dictionary to a `Speller`
alignment.py    which segments go with which letter
recipe.py       the cues and memories of each direction, and the settings of the fit
traits.py       what those say of a pair, and the classes of the input symbols
growth.py       the cues that a list has evidence for
likelihood.py   the gradient of the conditional random field
training.py     the fit of one direction
calibration.py  its test on held-out words
"""
