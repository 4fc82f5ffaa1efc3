"""Word division: the candidate divisions of a word, and the models that choose among them.

Read `candidates` first, then `divider`. The `cues` are defined in `phonology`, `morphemes` and
`families`. They ask `junctions` about the lexicon's `counts`, which lie on the states of tries.
`values` works them out for a batch of candidates, and `transducer` says the same in pynini.
"""
