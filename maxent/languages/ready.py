"""A language's lexicon, speller, divider and model of ratings, each made when first wanted."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fsa
from fsa.errors import InputError, added_up, notices, notify
from fsa.files import shipped
from fsa.formats.modelfile import load
from fsa.words.lexicon import Lexicon, as_lexicon
from maxent.downloads import cache_folder
from maxent.english.dictionary import cmudict
from maxent.english.models import load_model
from maxent.english.queries import divide, score
from maxent.english.spellings import english_speller
from maxent.languages.catalogue import CMU, WordList, find_list

if TYPE_CHECKING:
    from pandas import DataFrame

    from fsa.division.divider import Divider
    from fsa.models.model import Model
    from fsa.spelling.speller import Speller


@dataclass(frozen=True, eq=False)
class Language:
    """What `load_language` gives. Its methods take spellings and transcriptions alike.

    Attributes:
        source: The list that it is made from.
        progress: Called with a line before each slow step.

    Example:
        >>> maxent.load_language("English").divide(["florpin"], best=1).spelled[0]
        'flor.pin'
    """

    source: WordList
    progress: Callable[[str], object] = notify

    def __repr__(self) -> str:
        return f"<{self.citation}>"

    @property
    def citation(self) -> str:
        """The list and its version, for a paper."""
        return self.source.citation

    @cached_property
    def speller(self) -> Speller:
        """It has the whole list to look words up in."""
        return english_speller() if self._ships else self._cached("speller", _fit_speller)

    @cached_property
    def model(self) -> Model:
        """The model of how wordlike people find a word."""
        return load_model() if self._ships else self._cached("wordlikeness model", _fit_model)

    @cached_property
    def divider(self) -> Divider:
        """What divides words into syllables."""
        return load_model("divisions") if self._ships else self._cached("divider", _fit_divider)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The list's words in the models' segments, with their spellings. Affixes are left out."""
        if self._ships:
            return cmudict()
        entries = self.speller.dictionary
        words = entries.transcriptions(range(len(entries)))
        return Lexicon(words, spellings=entries.entries, source=self.source.name, is_ipa=True)

    def read(self, words: Iterable[str]) -> Lexicon:
        """Words with the speller, so that any function can be given spellings."""
        lexicon = as_lexicon(words)
        return lexicon.read_as(speller=lexicon.speller or self.speller)

    def score(self, words: Iterable[str], **options: Any) -> DataFrame:
        """`maxent.score` by this language's model."""
        return score(self.read(words), self.model, **options)

    def divide(self, words: Iterable[str], best: int | None = None, **options: Any) -> DataFrame:
        """`maxent.divide` by this language's divider."""
        return divide(self.read(words), self.divider, best, **options)

    def pronounce(self, words: Iterable[str], best: int = 1) -> DataFrame:
        """`maxent.pronounce` by this language's speller."""
        return self.speller.pronounce(words, best)

    def spell(self, words: Iterable[str], best: int = 1) -> DataFrame:
        """`maxent.spell` by this language's speller."""
        return self.speller.spell(words, best)

    def measures(self, words: Iterable[str]) -> DataFrame:
        """`maxent.measures` against this language's lexicon."""
        from maxent.evaluation.measures import measures

        return measures(self.lexicon, self.read(words), self.divider)

    def match(self, words: Iterable[str], count: int = 10, **options: Any) -> DataFrame:
        """`maxent.match`, for spelled nonce words of this language."""
        from maxent.stimuli.matching import match

        if not self._ships:
            options = {"model": self.model, "lexicon": self.lexicon} | options
        return match(self.read(words), count, **options)

    @property
    def _ships(self) -> bool:
        return self.source.name == CMU

    def _cached(self, part: str, fit: Callable[[Lexicon], Any]) -> Any:
        path = (
            cache_folder() / "languages" / _release() / f"{self.source.name}-{part.split()[0]}.fsa"
        )
        with suppress(InputError):  # it is not there yet, or is damaged
            return load(path)
        words = self.entries
        language = self.source.language
        self.progress(f"fitting the {part} of {language} to {len(words):,} words, just this once")
        # A fit's notices are advice on options that the user here does not have.
        with notices(lambda notice: None), added_up():
            model = fit(words)
        model = replace(model, info=model.info | {"list": self.citation})
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            model.save(path)
        except (OSError, InputError):
            notify(f"{path.parent} cannot be written, so the {part} will be fitted again next time")
        return model

    @cached_property
    def entries(self) -> Lexicon:
        """The list as the fits get it. WikiPron's layout is known, so none of it is inferred."""
        path = self.source.path()
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")[:-1]]
        lines = [n for n, (text, _) in enumerate(rows, 1) if "-" not in (text[:1], text[-1:])]
        spellings, words = zip(*(rows[line - 1] for line in lines), strict=True)
        return Lexicon(words, None, spellings, str(path), lines, is_ipa=True, written="ipa")


def load_language(name: str, progress: Callable[[str], object] = notify) -> Language:
    """A ready language. Its list is fetched, and each of its models fitted, on first use.

    Args:
        name: A code or a name, such as `de`, `deu` or `German`; or a list, as `languages` has them.
        progress: Called with a line before each slow step.

    Returns:
        The language.

    Example:
        >>> maxent.load_language("de").source.name
        'deu_latn_broad'
    """
    return Language(find_list(name), progress)


def _fit_speller(words: Lexicon) -> Speller:
    """A speller in the other models' segments, which looks up a word's most regular variant."""
    from fsa.formats.inventories import with_encoding
    from maxent.spelling.fitting import fit_spellings

    return fit_spellings(*with_encoding(words, needed=False)).with_regular_first()


def _fit_model(words: Lexicon) -> Model:
    from maxent.wordlikeness.recipe import fit_wordlikeness

    return fit_wordlikeness(words)


def _fit_divider(words: Lexicon) -> Divider:
    from maxent.division.fitting import fit_divisions

    return fit_divisions(words)


@cache
def _release() -> str:
    """A checksum of this code and its tables. The fits of any other may differ, so are not used."""
    sources = Path(fsa.__file__).parent.rglob("*.py"), Path(__file__).parents[1].rglob("*.py")
    digest = 0
    for paths in (*sources, shipped("").glob("*/*.tsv")):
        for path in sorted(paths):
            digest = zlib.crc32(path.read_bytes(), digest)
    return f"{digest:08x}"
