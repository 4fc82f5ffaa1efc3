"""Divides a whole word list once, with a divider that suits it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array
from fsa.division.divider import Divider
from fsa.division.sounds import Sounds
from fsa.division.syllables import Syllables
from fsa.errors import InputError, WordError, added_up, notices, notify, quote
from fsa.files import PathLike
from fsa.formats.alphabets import alphabet_of
from fsa.formats.inventories import Features
from fsa.margins import MOST
from fsa.models.base import BaseModel
from fsa.segments.inventory import Inventory
from fsa.sheets.cells import mostly
from fsa.spelling.speller import Speller
from fsa.words.evidence import in_doubt
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
from fsa.words.reader import non_strings
from maxent.division.breaks import Breaks, settled
from maxent.division.evidence import ENOUGH_WORDS, Evidence
from maxent.division.fitting import DivisionTraining, fit_divisions
from maxent.english.dictionary import is_arpabet
from maxent.english.models import load_model
from maxent.english.spellings import english_speller, transcribed
from maxent.english.stress import with_stress

_WEAK = "IY0", "UW0", "ER0"  # as in happy, into and letter
_MOST_REFITS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Syllabified:
    """A list whose words are divided, which `syllables` and `plot_syllables` take in its place.

    Attributes:
        lexicon: The words.
        divider: What divided them where their marks did not.
        is_fitted: Whether it was fitted to them for the purpose.
        syllables: Their syllables.
        breaks: How they were chosen.
        problems: Under the index of each word that has no syllables, why.

    Example:
        >>> maxent.syllabify(["L EH1 M AH0 N", "K AE1 T"])
        <3 syllables of 2 words>
    """

    lexicon: Lexicon
    divider: Divider
    is_fitted: bool
    syllables: Syllables
    breaks: Breaks
    problems: dict[int, str]

    @classmethod
    def of(cls, given: Lexicon, divider: Divider, is_own: bool = False) -> Syllabified:
        """Divide the words. `is_own` says that the divider was fitted to them."""
        lexicon = transcribed(given, divider.reader)
        words, long = divider.read(lexicon), list[str]()
        if is_arpabet(divider.inventory):
            long = _long_vowels(divider.inventory)
            # A guess at the stress helps to divide a word, but is not reported as its stress.
            if (
                divider.inventory.has_stress
                and (spoken := with_stress(lexicon, divider)) != lexicon
            ):
                words = words._replace(segments=divider.read(spoken).segments)
        problems = {**words.problems, **lexicon.problems}
        words = words._replace(problems=problems)
        breaks = settled(given, words, divider, is_own)
        found = Syllables.of(words, breaks.nuclei, breaks.places, long)
        for index in np.flatnonzero((found.sizes == 0) & ~words.unread).tolist():
            problems[index] = (
                f"{quote(given.words[index])} has no vowel, and so no syllable; write a syllabic "
                "consonant as in s̩"
            )
        return cls(lexicon, divider, is_own, found, breaks, problems)

    def __repr__(self) -> str:
        return f"<{len(self.syllables):,} syllables of {len(self.lexicon):,} words>"

    def frequencies(self) -> Array | None:
        """(words,) How often each occurs, if the list says. With no number it is 0, and named."""
        if self.lexicon.frequencies is None:
            return None
        given = np.asarray(self.lexicon.frequencies, float)
        is_count = np.isfinite(given) & (given >= 0)
        if len(lacking := np.flatnonzero(~is_count & (self.syllables.sizes > 0))):
            notify(
                f"the token counts leave out {len(lacking):,} of the words, whose frequency is "
                f"missing, negative or unclear: {self.lexicon.places(lacking)}"
            )
        return np.where(is_count, given, 0)


def syllabify(
    words: Lexicon | Iterable[str],
    model: BaseModel | PathLike | None = None,
    features: Features = None,
) -> Syllabified:
    """Divide a list once, for several tables or plots. Its own syllable marks are respected.

    Args:
        words: Transcriptions, of which none, some or all have `.` between their syllables.
        model: What divides them where the marks do not: a divider, any other model, or what
            `load_model` takes. By default ARPAbet gets the English divider, and any other list
            one that is fitted to itself.
        features: A feature table for that fit, if the words are neither IPA nor ARPAbet.

    Returns:
        What `syllables` and `plot_syllables` take in place of the words.

    Example:
        >>> divided = maxent.syllabify(["pa.ta", "pan.ta"])
        >>> maxent.syllables(divided, count="shapes").types.tolist()
        [3, 1]
    """
    given = Lexicon.of(words)
    if model is not None:
        if features is not None:
            raise InputError("`features` are for a list with no `model`, which has its own")
        loaded = model if isinstance(model, BaseModel) else load_model(model)
        return Syllabified.of(given, Divider.of(loaded).overruled_by(given))
    given = replace(given, problems={**non_strings(given.words), **given.problems})
    if features is None and (speller := given.speller or _english_speller(given)):
        return Syllabified.of(replace(given, speller=speller), _divider_of(speller))
    if features is None and (english := _as_arpabet(given)) is not None:
        return Syllabified.of(english, load_model("divisions"))
    given, divider = _fitted(given, features)
    result = Syllabified.of(given, divider, is_own=True)
    _tell_of_fit(result)
    return result


def as_syllabified(
    words: Syllabified | Lexicon | Iterable[str],
    model: BaseModel | PathLike | None = None,
    features: Features = None,
) -> Syllabified:
    """The words, divided unless they are already."""
    if not isinstance(words, Syllabified):
        return syllabify(words, model, features)
    if model is not None or features is not None:
        raise InputError("the words are divided already; give `model` or `features` to `syllabify`")
    return words


def _english_speller(given: Lexicon) -> Speller | None:
    """The English speller, for a list of English spellings. If they may be IPA, it is refused."""
    words = [word for word in given.words if isinstance(word, str)]
    plain = [word for word in words if word.isascii() and word.isalpha() and not word.isupper()]
    if (
        given.is_ipa
        or given.written not in (None, "spelling")
        or not mostly(len(plain), len(words))
    ):
        return None
    listed = sum(word in english_speller().dictionary for word in plain)
    if not MOST.says(listed, len(words)):
        return None
    if given.written is None:
        answers = {
            '`language="en"`': "if they are",
            '`written="ipa"`': "if they are transcriptions",
        }
        raise in_doubt("whether the words are English spellings", answers)
    return english_speller()


def _divider_of(speller: Speller) -> Divider:
    """The English divider, or one that is fitted to a speller's dictionary."""
    if is_arpabet(speller.inventory):
        return load_model("divisions")
    entries = speller.dictionary
    notify(f"no `model` was given, so a divider is fitted to the speller's {len(entries):,} words")
    with notices(lambda notice: None), added_up():
        return fit_divisions(entries.transcriptions(range(len(entries))), None, speller.encoding)


def _as_arpabet(given: Lexicon) -> Lexicon | None:
    """The list, if a fit would find it to be in ARPAbet."""
    if given.written is not None:
        return given if given.written == "arpabet" else None
    text = given.text or " ".join(word for word in given.words if isinstance(word, str))
    names = set(text.replace(".", " ").split())
    if alphabet_of(names, any_case=True) is None:
        return None
    return given.read_as("arpabet") if given.told or not alphabet_of(names) else given


def _fitted(given: Lexicon, features: Features) -> tuple[Lexicon, Divider]:
    """A divider of the list's own, and the list with the few words that stopped the fit set aside.

    If more than a few do, the fault is the list's, and the first error stands.
    """
    if given.refusal:
        raise InputError(given.refusal[0], given.source, given.refusal[1])
    errors: list[InputError] = []
    while len(errors) <= min(_MOST_REFITS, 1 + len(given) // 10):
        rows = [index for index in range(len(given)) if index not in given.problems]
        if not rows:
            raise errors[0] if errors else given.error(0, given.problems[0])
        usable = given.take(rows) if given.problems else given
        # Numbers stand for the lines of words from no file, so that an error can be traced.
        usable = replace(usable, lines=usable.lines or [index + 1 for index in rows])
        heard: list[UserWarning] = []
        try:
            with notices(heard.append):
                divider = DivisionTraining(Evidence.of(usable, None, features, False)).model()
        except InputError as error:
            blamed = [index for index in rows if given.place(index) == error.line]
            if not blamed or error.source != given.source:
                raise (errors or [error])[0] from None
            errors.append(error if given.lines else WordError(error.message, blamed[0]))
            given = replace(given, problems={**given.problems, blamed[0]: error.message})
            continue
        for notice in heard:
            notify(str(notice), type(notice))
        # The divider's profile now has whatever the user said of how the words are written.
        return replace(given, written=None, profile=None, readings=Profile()), divider
    raise errors[0]


def _tell_of_fit(result: Syllabified) -> None:
    chosen, size = int(result.breaks.is_open.sum()), len(result.lexicon)
    if not chosen:
        return
    said = (
        f"no `model` was given, so a divider was fitted to the list itself; it chose breaks in "
        f"{chosen:,} of the {size:,} words"
    )
    if marked := result.divider.info["marked_words"]:
        said += f", having learned from the marks in {marked:,}"
    else:
        said += ", by weights from other languages; put . in some words to teach it"
    if size < ENOUGH_WORDS:
        said += ". So short a list may not show every way that words begin and end"
    notify(said)
    if len(joins := result.breaks.joins):
        notify(
            f"of {len(joins):,} unmarked pairs of adjacent vowels, it took {joins.sum():,} for one "
            "nucleus and the rest for two; to be sure of diphthongs, mark them, as in "
            '`read="ai=ai̯"`'
        )


def _long_vowels(inventory: Inventory) -> list[str]:
    """ARPAbet writes no length. Its tense vowels count as long, but for the weak ones."""
    tense = inventory.vowels & Sounds(inventory).has("tense")
    return [name for name in inventory.members(tense) if name not in _WEAK]
