"""A list of words, with their frequencies and where they came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets
from fsa.errors import InputError, WordError, listing, notify, quote, tally
from fsa.files import PathLike
from fsa.segments.segment import without_stress
from fsa.sheets.headings import alphabet_named
from fsa.words.profile import SCRIPTS, Profile

Weighting = Literal["auto", "type", "token", "log"]

# What parts two transcriptions in one cell: /a/ /b/; a, b; a ~ b; a / b; or a/b with no spaces.
_BETWEEN_VARIANTS = re.compile(r"(?<=[/\]])\s*[,;~]?\s*(?=[/\[]\S)|\s*[,;]\s+|(?<!\S)~(?!\S)| / ")
_INNER_SLASH = re.compile(r"(?<=[^\s/])/(?=[^\s/])")
# An optional sound is short, or touches its word. eSpeak puts a loan between two flags: (en)…(fr).
_FLAG = r"\([a-z]{2,3}(?:-[a-z]+)*\)"
_REMARK = re.compile(
    r"(?<=\S)(?<![,;~]) +(?:\([^()]*\w{3}[^()]*\)|(?<![\]/] )\[[^\[\]]*\w{3}[^\[\]]*\]"
    r"|['‘“][^'’”]*[a-z]{3}[^'’”]*['’”])$"  # a gloss
    rf"|{_FLAG}([^()]+){_FLAG}(?!\w)"
)
# Under each sign, where it may begin a second word or a remark.
_SEVERAL = {sign: sign for sign in ",;~"} | {
    "/": r"/(?<=[^\n]/)[^\n]",
    "(": r"\((?:(?<= .)|[a-z]{2})",
}
_SEVERAL |= {sign: f"{re.escape(sign)}(?<= .)" for sign in "['‘“"}
ALPHABETS = ("ipa", "arpabet", *SCRIPTS, "spelling", "symbols")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Transcribed words, as text that has not been cut into segments yet.

    Attributes:
        words: The transcriptions.
        frequencies: Each word's frequency, or NaN where a file left it out or garbled it.
        spellings: Each word's spelling.
        source: The file that they came from.
        lines: Each word's line in that file.
        counted: Whether the frequencies are counts of the kind that the UCLA learner reads,
            where a count stands for that many copies of the line.
        other_columns: The rest of the file, under its headings, if it was asked for.
        ignored: What a fit is to leave out of the words: `stress`, `tone`, or neither.
        is_ipa: Whether a heading says that the words are transcribed, so that none is a spelling.
        written: The words' alphabet, if the user or a heading has named it.
        profile: The user's whole profile, with which a fit proposes no rows of its own.
        readings: Single rows that the user has given.
        speller: The `Speller` that pronounces any of the words that are spellings.
        problems: Under the index of each row that holds no word, why.
        refusal: Why no model should be fitted to the list as it is, and a line that shows it.
        beside_spellings: Whether the words are mostly transcriptions, beside their spellings.
        is_part: Whether these are only some of a file's words.
        index: The index of the pandas Series that the words came from.
        typed: Once the words have been made ready for a model, each as it was given.
        changed: The indices of those that this respelled.
        sources: Under the index of each that was a spelling, how its transcription was found.

    Example:
        >>> fsa.Lexicon(["/ˈkæt/, /ˈkat/", "/dɒɡ/"]).with_variants().without_stress().words
        ['/kæt/', '/kat/', '/dɒɡ/']
    """

    words: Sequence[str]
    frequencies: Array | None = None
    spellings: Sequence[str] | None = None
    source: str | None = None
    lines: Sequence[int] | None = None
    counted: bool = False
    other_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ignored: frozenset[str] = frozenset()
    is_ipa: bool = False
    written: str | None = None
    profile: Profile | None = None
    readings: Profile = field(default_factory=Profile)
    speller: Any = None
    problems: Mapping[int, str] = field(default_factory=dict)
    refusal: tuple[str, int | None] | None = None
    beside_spellings: bool = False
    is_part: bool = False
    index: Any = None
    typed: Sequence[str] | None = None
    changed: frozenset[int] = frozenset()
    sources: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, words: Lexicon | Iterable[str]) -> Lexicon:
        """The argument as a lexicon that is not empty."""
        if isinstance(words, str) or hasattr(words, "columns"):
            raise InputError(
                "give a list of words, one column of a table, or fsa.read_lexicon(path)"
            )
        lexicon = words if isinstance(words, Lexicon) else as_lexicon(words)
        if not lexicon.words:
            raise InputError("there are no words; put one word on each line", lexicon.source)
        return lexicon

    @classmethod
    def joined(cls, parts: Sequence[Lexicon]) -> Lexicon:
        """The parts of one file as a whole."""
        first, starts = parts[0], offsets(np.array(list(map(len, parts)))).tolist()
        if len(parts) == 1:
            return first

        def chained(columns: Iterable[Sequence[Any] | None]) -> list[Any]:
            return list(chain.from_iterable(cells or () for cells in columns))

        counts = [part.frequencies for part in parts if part.frequencies is not None]
        return replace(
            first,
            words=chained(part.words for part in parts),
            lines=chained(part.lines for part in parts),
            spellings=chained(part.spellings for part in parts) or None,
            frequencies=np.concatenate(counts) if counts else None,
            other_columns={
                k: chained(p.other_columns[k] for p in parts) for k in first.other_columns
            },
            problems={
                at + i: cause
                for at, p in zip(starts, parts, strict=False)
                for i, cause in p.problems.items()
            },
            refusal=parts[-1].refusal,
            is_part=False,
        )

    def read_as(
        self,
        written: str | None = None,
        profile: Profile | PathLike | None = None,
        read: Iterable[str] = (),
        speller: Any = None,
    ) -> Lexicon:
        """The same words, with what is known of how they are written.

        Args:
            written: One of `ALPHABETS`. `symbols` takes spaced segments just as they are typed.
            profile: A whole orthography profile, or its file, in place of the one that a fit
                would propose.
            read: Rows such as `ng=ŋ`, which add to the profile or overrule it.
            speller: A `Speller`, so that a model can be given spellings. English needs none.

        Example:
            >>> words = fsa.Lexicon(["anga", "nata"]).read_as(read=["ng=ŋ"])
            >>> maxent.fit_ngram(words).inventory.segments
            ('a', 'n', 't', 'ng')
        """
        name = written and re.sub("^x?-?sampa$", "xsampa", written.lower())
        if name not in (None, *ALPHABETS):
            raise InputError(
                f"`written` is one of {listing(ALPHABETS)}, and not {quote(written or '')}"
            )
        if profile is not None and not isinstance(profile, Profile):
            profile = Profile.read(profile)
        return replace(
            self,
            written=name or self.written,
            profile=self.profile if profile is None else profile,
            readings=self.readings | Profile.of(read),
            speller=speller or self.speller,
        )

    def headed(self, heading: str) -> Lexicon:
        """The same words, with what their column's heading says of how they are written."""
        if (alphabet := alphabet_named(heading)) == "ipa":
            return replace(self, is_ipa=True)
        return replace(self, written=alphabet)

    @cached_property
    def text(self) -> str | None:
        """The words with line ends between them, or None if some word is not a string."""
        try:
            return "\n".join(self.words)
        except TypeError:
            return None

    @property
    def told(self) -> Profile:
        """All the rows that the user has given: the alphabet's, the profile's, and single ones."""
        shipped = Profile.shipped(self.written) if self.written in SCRIPTS else Profile()
        return shipped | (self.profile or Profile()) | self.readings

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} words>"

    def error(self, index: int, message: str) -> InputError:
        """An error about one word, with its file and line."""
        if self.lines is None:
            return WordError(message, index)
        return InputError(message, self.source, self.lines[index])

    def places(self, indices: Iterable[int], most: int = 20) -> str:
        """Where some of the words are, for a message: `lines 3, 17`."""
        return self._named(self._numbers(indices), most)

    def tell_of(
        self, indices: Iterable[int], topic: str, wording: Callable[[int, str], str]
    ) -> None:
        """A notice about some of the words, worded from their number and their `places`."""
        tally(
            f"{topic} in {self.source}",
            self._numbers(indices),
            lambda numbers: wording(numbers.total(), self._named(numbers, 20)),
        )

    def place(self, index: int) -> int:
        """A word's line, or else its number from 1."""
        return self.lines[index] if self.lines else index + 1

    def _numbers(self, indices: Iterable[int]) -> Counter[int]:
        return Counter(map(self.place, indices))

    def _named(self, numbers: Collection[int], most: int) -> str:
        plural = "s" if len(numbers) > 1 else ""
        return f"{'line' if self.lines else 'word'}{plural} {listing(numbers, most)}"

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give a `WordError` raised inside the file and line of its word."""
        try:
            yield
        except WordError as error:
            raise self.error(error.index, error.message) from None

    def weights(self, weighting: Weighting = "type") -> Array:
        """How much each word counts: once (`type`), by frequency (`token`), or by ln(1 + it).

        `auto` is `token` for a counted lexicon and `type` for any other.
        """
        if weighting not in ("auto", "type", "token", "log"):
            raise InputError(f"unknown weighting {weighting!r}; use auto, type, token or log")
        if weighting == "type" or (weighting == "auto" and not self.counted):
            if self.counted:
                notify('each word counts once; `weighting="token"` would use the frequencies')
            return np.ones(len(self))
        if self.frequencies is None:
            raise InputError(
                'the words have no frequencies; head a column frequency, or use `weighting="type"`',
                self.source,
            )
        frequencies = np.asarray(self.frequencies, float)
        if (bad := np.flatnonzero(~np.isfinite(frequencies) | (frequencies < 0))).size:
            raise self.error(
                int(bad[0]),
                "the frequency is missing, negative, or unclear as 1,500 and 1.500 can be; write a "
                "plain number such as 1500 or 1.5",
            )
        if not frequencies.any():
            raise InputError('every frequency is 0; use `weighting="type"`', self.source)
        if weighting != "log" and frequencies.max() > limits.COUNT:
            raise self.error(int(frequencies.argmax()), limits.too_large("frequency"))
        if weighting == "auto":
            notify('words count as often as the file says; `weighting="type"` counts each once')
        return np.log1p(frequencies) if weighting == "log" else frequencies

    def take(self, indices: Iterable[int]) -> Lexicon:
        """The chosen words."""
        chosen = list(indices)
        marked = list(enumerate(chosen)) if self.problems or self.changed else []
        return replace(
            self,
            words=[self.words[i] for i in chosen],
            frequencies=None if self.frequencies is None else np.asarray(self.frequencies)[chosen],
            spellings=None if self.spellings is None else [self.spellings[i] for i in chosen],
            lines=None if self.lines is None else [self.lines[i] for i in chosen],
            other_columns={
                name: [cells[i] for i in chosen] for name, cells in self.other_columns.items()
            },
            problems={n: self.problems[i] for n, i in marked if i in self.problems},
            index=None if self.index is None else self.index[chosen],
            typed=None if self.typed is None else [self.typed[i] for i in chosen],
            changed=frozenset(n for n, i in marked if i in self.changed),
            sources={n: self.sources[i] for n, i in marked if i in self.sources},
        )

    def pieces(self, size: int) -> Iterator[Lexicon]:
        """The words, so many at a time."""
        whole = replace(self, is_part=self.is_part or len(self) > size)
        return (whole.take(range(i, min(i + size, len(self)))) for i in range(0, len(self), size))

    def without_stress(self) -> Lexicon:
        """The same words without stress digits and stress marks."""
        words = list(map(without_stress, self.words))
        return replace(self, words=words, ignored=self.ignored | {"stress"})

    def without_tone(self) -> Lexicon:
        """The same words, for a model that is to ignore tone: in them, and in what it scores."""
        return replace(self, ignored=self.ignored | {"tone"})

    def with_variants(self, segments: Collection[str] = ()) -> Lexicon:
        """A word for each variant, where a line gives several. They share its frequency equally.

        Args:
            segments: Names that are segments, and so part nothing, even if they are `~` or `,`.
        """
        several = self.variants(segments)
        if not several:
            return self
        sizes = np.ones(len(self), int)
        sizes[list(several)] = list(map(len, several.values()))
        repeated = self.take(np.repeat(np.arange(len(self)), sizes).tolist())
        starts = offsets(sizes)
        words, shares = list(repeated.words), repeated.frequencies
        for index, variants in several.items():
            words[starts[index] : starts[index + 1]] = variants
        shares = None if shares is None else shares / np.repeat(sizes, sizes)
        return replace(repeated, words=words, frequencies=shares)

    def variants(self, segments: Collection[str] = ()) -> dict[int, list[str]]:
        """Under the index of each cell that has several words or a remark, its words alone."""
        if (text := self.text) is None:  # the word reader says which one is not text
            return {}
        signs = [*segments, *self.readings.rows, *(self.profile.rows if self.profile else ())]
        if self.written == "disc" or any(re.search("/|[,;]$|^~$", name) for name in signs):
            return {}
        patterns = [pattern for sign, pattern in _SEVERAL.items() if sign in text]
        places = [match.start() for pattern in patterns for match in re.finditer(pattern, text)]
        if not places:
            return {}
        ends = np.cumsum(np.fromiter(map(len, self.words), int, len(self)) + 1)
        rows = np.unique(np.searchsorted(ends, places, "right")).tolist()
        if remarks := [i for i in rows if _REMARK.search(self.words[i])]:
            said = f"remarks and glosses, as in {quote(self.words[remarks[0]])}, are left out"
            self.tell_of(remarks, "remarks", lambda _, places: f"{said}: {places}")
        found = {index: _variants(self.words[index]) for index in rows}
        return {index: words for index, words in found.items() if words != [self.words[index]]}


def _variants(cell: str) -> list[str]:
    parts = [part.strip() for part in _BETWEEN_VARIANTS.split(_REMARK.sub(r"\1", cell))]
    # With spaces, a slash is inside one segment, as in `sh/ʃ a`.
    parts = [v for part in parts for v in ([part] if " " in part else _INNER_SLASH.split(part))]
    return list(filter(None, parts)) or [cell]


def as_lexicon(words: Iterable[str]) -> Lexicon:
    """Words to be scored: a lexicon, one word, or any number of them."""
    if isinstance(words, Lexicon):
        return words
    if hasattr(words, "columns"):
        raise InputError("give one column of the table, as in table['word']")
    if hasattr(words, "iloc"):
        series: Any = words
        return Lexicon(series.tolist(), index=series.index).headed(str(series.name))
    if isinstance(words, str):
        return Lexicon([words])
    return Lexicon(words if type(words) is list else [*words])
