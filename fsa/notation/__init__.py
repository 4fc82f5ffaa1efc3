"""The constraint notation, and its compilation to pynini acceptors and transducers."""
