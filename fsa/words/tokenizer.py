"""Turns a list of spaced words into labels without a Python step per segment."""

from collections.abc import Sequence

import numpy as np

from fsa.arrays import Array

UNKNOWN = -1
_AT_ONCE = 4_096  # words, so that their bytes stay in the processor's cache
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Tokenizer:
    """A perfect hash from a token's UTF-8 bytes to its label.

    A token's bytes are read as 64-bit numbers, its keys. Multiply-shift hashing turns those into
    a slot of a small table, which holds the one label that could match; the keys are then compared.
    """

    def __init__(self, tokens: Sequence[str]) -> None:
        # A line end is the token for the word boundary, so it gets label 0.
        known = ["\n", *tokens]
        # Each known token ends in a zero byte, so that no longer token has the same keys.
        self._width = max(len(token.encode()) for token in known) // 8 + 1
        self._keys = self._split(" ".join(known) + " ")
        # With over 2n² slots, random multipliers are likely to give n tokens no collision.
        bits = 2 * len(known).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        random = np.random.default_rng(0)
        while True:
            self._multipliers = random.integers(1 << 64, size=self._width, dtype=np.uint64)
            slots = self._hash(self._keys)
            if len(set(slots.tolist())) == len(known):
                break
        self._labels = np.zeros(1 << bits, np.intp)  # (slots,)
        self._labels[slots] = np.arange(len(known))

    def __call__(self, words: Sequence[str]) -> Array:
        """The words' labels, with 0 after each word and `UNKNOWN` for what is not a token."""
        blocks = (words[first : first + _AT_ONCE] for first in range(0, len(words), _AT_ONCE))
        return np.concatenate([np.zeros(0, np.intp), *map(self._look_up, blocks)])

    def _look_up(self, words: Sequence[str]) -> Array:
        keys = self._split(" \n ".join(words) + " \n ")
        labels = self._labels.take(self._hash(keys))
        for known, found in zip(self._keys, keys, strict=True):
            if (differs := known.take(labels) != found).any():
                np.putmask(labels, differs, UNKNOWN)
        return labels

    def _split(self, text: str) -> list[Array]:
        """The keys of the tokens that spaces close: `_width` arrays of shape (tokens,)."""
        # A zero byte pads the keys, so one in the text becomes a byte that UTF-8 never has.
        data = text.encode(errors="surrogatepass").replace(b"\0", b"\xff") + bytes(8 * self._width)
        stops = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
        starts = np.zeros_like(stops)
        np.add(stops[:-1], 1, out=starts[1:])
        lengths = stops - starts
        # The eight bytes from each place in the text, of which only a token's own are kept.
        windows: Array = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,)).copy()
        return [
            windows[skip:].take(starts) & _LOW_BYTES.take(lengths - skip, mode="clip")
            for skip in range(0, 8 * self._width, 8)
        ]

    def _hash(self, keys: list[Array]) -> Array:
        mixed = keys[0] * self._multipliers[0]
        for key, multiplier in zip(keys[1:], self._multipliers[1:], strict=True):
            mixed += key * multiplier
        return (mixed >> self._shift).view(np.int64)
