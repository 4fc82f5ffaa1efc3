"""The default English model: the wordlikeness recipe, and the words that it is fitted to."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from fsa.formats.alphabets import from_ipa_for
from fsa.formats.wordlists import read_lexicon
from fsa.models.wordlikeness import Wordlikeness
from fsa.threads import one_thread
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader
from maxent.downloads import BLICK, public_file
from maxent.english.dictionary import cmudict, dictionary
from maxent.phonotactics.training import Words
from maxent.wordlikeness.recipe import Recipe, fit_recipe, wordlikeness_training

FORM_WEIGHT = 0.3
"""What a dictionary form counts for, beside a word of the lexicon."""
MEAN_LENGTH = 4.5
"""The segments in a sampled word. Stimuli are shorter than the lexicon's words."""
LOAN_ENTRIES = 50
"""So many dictionary entries make an onset such as SH M marginal. Slips and names give fewer."""
_VOICELESS = "P", "T", "K", "CH", "F", "TH", "S", "SH"
_SIBILANTS = "CH", "JH", "S", "Z", "SH", "ZH"
_GEMINATE = re.compile(r"\b(\D+) \1\b")


@one_thread()
def learn_english(words: Words | None = None) -> Wordlikeness:
    """Fit the default English model, which is `fit_wordlikeness` with the CMU dictionary's help.

    The dictionary adds its own forms of the words, and their regular inflections. It also shows
    which onsets are marginal and so not impossible.

    Args:
        words: ARPAbet with stress digits, and spellings; by default the BLICK lexicon.

    Returns:
        The model that `load_model("english")` holds ready-made.

    Example:
        >>> maxent.learn_english().save("english.fsa")  # doctest: +SKIP
    """
    lexicon = read_lexicon(public_file(BLICK)) if words is None else Lexicon.of(words)
    inflected = [*lexicon.words, *(form for word in lexicon.words for form in _inflections(word))]
    forms = _dictionary_forms(lexicon, inflected)
    weights = np.repeat([1, FORM_WEIGHT], [len(lexicon), len(forms)])
    extended = Lexicon([*lexicon.words, *forms], frequencies=weights, source=lexicon.source)
    training = wordlikeness_training(extended, "arpabet-stress", "token")
    encoding, inventory = training.encoding, training.encoding.inventory
    attested = encoding.encode_lexicon(Lexicon([*inflected, *forms, *_marginal_words()]))
    model = fit_recipe(training, Recipe(found=0, bans=True, mean_length=MEAN_LENGTH), attested)
    used = set(" ".join(lexicon.words).split())
    full = [name[:-1] for name in inventory.segments if name[-1] == "0" and name not in used]
    reader = WordReader(inventory, "open", from_ipa=from_ipa_for(inventory), full_vowels=full)
    return replace(model, encoding=replace(encoding, reader=reader))


def _dictionary_forms(lexicon: Lexicon, inflected: list[str]) -> list[str]:
    """The dictionary's pronunciations of the lexicon's words and their inflections, where new.

    Its slips are left out: a geminate, an ending that none of the `inflected` words has, and a
    longer lapse than theirs, which comes of leaving a secondary stress unmarked.
    """
    stems = {spelling.lower() for spelling in lexicon.spellings or ()}
    spellings = stems.union(*map(_spelled_inflections, stems)) & dictionary().keys()
    listed = {dictionary()[spelling][0] for spelling in spellings} - {*lexicon.words}
    endings, longest = set(map(_ending, inflected)), max(map(_lapse, lexicon.words))
    return sorted(
        word
        for word in listed
        if _ending(word) in endings and _lapse(word) <= longest and not _GEMINATE.search(word)
    )


def _ending(word: str) -> str:
    """The last consonants, or else the last vowel."""
    return re.split(r"\d ", word)[-1] if word[-1].isalpha() else word.rpartition(" ")[2]


def _lapse(word: str) -> int:
    """The most unstressed syllables in a row."""
    return max(stretch.count("0") for stretch in re.split("[12]", word))


def _spelled_inflections(stem: str) -> list[str]:
    """Every way in which a word might be spelled with -s, -ed and -ing."""
    bases = stem, stem + stem[-1:], re.sub("e$", "", stem), re.sub("y$", "i", stem)
    return [stem + "s", *(base + suffix for base in bases for suffix in ("es", "ed", "ing"))]


def _inflections(stem: str) -> list[str]:
    """A stem with -s, -ed and -ing, if it ends in a stressed syllable, as most clusters do."""
    if not re.search(r"[12]\D*$", stem):
        return []
    last = stem.rpartition(" ")[2]
    plural = "IH0 Z" if last in _SIBILANTS else "S" if last in _VOICELESS else "Z"
    past = "IH0 D" if last in ("T", "D") else "T" if last in _VOICELESS else "D"
    return [f"{stem} {suffix}" for suffix in (plural, past, "IH0 NG")]


def _marginal_words() -> list[str]:
    """A word for each onset that is common in the dictionary, with the one vowel that all take."""
    counts = Counter(re.split(r"\b[AEIOU]", word, maxsplit=1)[0] for word in cmudict())
    return [f"{onset}UW1 T" for onset, count in counts.items() if count >= LOAN_ENTRIES]
