"""The one table of headings: what a column's name says that it holds, in any kind of file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from fsa.errors import InputError, listing, quote, suggestion

_NUMBERED = "s? ?(id|no|nr|num|number|code|name)?"
_COUNT = (
    r"freq|frequency|frequencies|frequence|frequenz|haufigkeit|anzahl|frecuencia|frequenza|counts?"
)

# Each kind of column, with a pattern for its whole heading, in lower case and without accents.
HEADINGS = {
    "word": r"words?|(word ?)?forms?|stimul(us|i)|items?|wugs?|(non|nonce ?|pseudo)words?|nonce"
    r"|parol[ae]|palabras?|palavras?|mots?|wort|worter|woord(en)?|ord|sana|słowo|слово|kelime",
    "spelling": r"spellings?|orth(o|ography|ographe)?|lemmas?|lexemes?|headwords?|entry"
    r"|(orto)?grafia|schreibung",
    "transcription": r"pronounced( as)?",
    "division": r"divisions?",
    "input": r"inputs?( form)?|u[rf]|underlying( form| representation)?|phonemic",
    "output": r"outputs?( form)?|cand(idates?)?|s[rf]|surface( form| representation)?|phonetic",
    "hidden": r"hidden( structure)?",
    "parse": r"hr|parse",
    "frequency": rf"((obs|observed|raw|token|type|word) ?)?({_COUNT})|tokens|occurrences|responses",
    # These head the frequency in some files, and a solver's figures or a constraint in others.
    "observed": r"n|p|prob|probability|obs|obs prob|observed|attested|attestations",
    "winner": r"winners?|optimal|optimum|chosen|selected",
    "rating": r"ratings?",
    "judgment": r"likert|acceptability|judge?ments?|score|wordlikeness",
    "response": r"response|choice|answer",
    "mean": r"(mean|average|avg)( rating| score| response)?|(rating|score|response) (mean|avg)",
    "speaker": "(speaker|subject|subj|participant|consultant|informant|rater|listener|respondent"
    f"|worker){_NUMBERED}",
    "group": f"group{_NUMBERED}",
    "language": f"(language|doculect|dialect){_NUMBERED}",
    "condition": f"(condition|cond|trial|session|block|list|experiment){_NUMBERED}",
    "item": f"(item|stimulus|tableau){_NUMBERED}",
    "serial": r"id|index|row|no|nr|number",
    "remark": r"notes?|comments?|remarks?|gloss(es)?|meaning|translation|description|examples?"
    r"|label|english|source|reference|page|file|type|class|category|pos|part of speech|morph type",
    "measure": r"date|year|age|sex|gender|order|length|syllables|yes|no|penalty|logprob"
    r"|((mean|log|rating) )?(rt|time|sd|se|std)",
    "figure": r"(pred|predicted|predictions?|observed|expected|fitted)( .*)?|obs( [pn%]| prob)?"
    r"|residuals?|prob|probabilit(y|ies)|proportion|percent(age)?|(log )?likelihood"
    r"|e ?\^? ?\(? ?(h|harmony)\)?|exp ?\(.*\)|(log|ln) ?\(?(p|prob)\)?|maxent (value|score)",
    "harmony": r"h|harmony( score)?|penalty|score|z|p\*?|p ?\(.*\)|%|l?l|error|exp|total|sum"
    r"|weights?",
    "segment": r"segments?|seg|symbols?|phonemes?|phones?",
    "feature": r"features?",
    "grapheme": r"graphemes?",
    "mapping": r"mapping|replacement|out",
    "constraint": r"constraints?|name",
    "mu": r"mu|μ|mean",
    "sigma": r"sigma|σ|sd",
    "variance": r"variance|var|(sigma|σ) ?(\^?2|squared)",
}
# Any short heading with one of these words is of that kind, as `IPA (broad)` and `log freq` are.
_KEYWORDS = {
    "transcription": "transcriptions?|transcribed|pronunciations?|pron|ipa|phono?|phones|phonemes"
    "|segments|phonetics?|phonemic|phonological|phonology|arpabet|x?sampa|disc|trascrizione"
    "|transcripcion|transcricao|transkription|transcriptie|transkrypcja|transkripsiyon|atiras"
    "|lautschrift|lautung|транскрипция|pronuncia|pronunciacion|prononciation|aussprache|uitspraak"
    "|uttal|udtale|wymowa|vyslovnost|kiejtes|aantaminen|telaffuz|произношение|мфа|fonetic[ao]"
    "|fonemica|fonemas|fonemi|phonetique|phonetisch|発音|发音|發音|音标|音標",
    "scaled frequency": r"\w*fre[qck]\w*",
    "some rating": r"\w*rating\w*",
}
# As in `orthographic transcription` and `phonetic environment`.
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(ortho\w*|spelling|environment|context|process|rule|shape|pattern|onset|coda|type|class"
    r"|category|file|source|notes?|comments?|sd)\b"
)
LONGEST_HEADING = 4
"""In words. A longer text with `IPA` in it is a title or a gloss."""
_HEADING_CHARACTERS = 200  # the rest of a long cell is not searched
_ANY_HEADING = re.compile(f"^({'|'.join(HEADINGS.values())})$|{'|'.join(_KEYWORDS.values())}")
_MAY_BE_A_WORD = re.compile(r"\w\w?|sana|ord|mots?|entry|syllables|pronounced|disc|phono?|seg")
_LISTED = 8  # a message names so many columns
_ALPHABETS = {"arpabet": "arpabet", "sampa": "xsampa", "xsampa": "xsampa", "disc": "disc"}


def heading(text: str) -> str:
    """A column's name with its case, spacing, accents and numbering (`2_phon`) made plain."""
    letters = unicodedata.normalize("NFKD", text.lower())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.sub(r"^\d+[_.] ?(?=[a-z])|[._#:-]", " ", plain).split())


@lru_cache(maxsize=1024)
def kinds_of(text: str) -> frozenset[str]:
    """The kinds of column that a heading may stand over."""
    name = heading(text.strip(' "')[:_HEADING_CHARACTERS])
    if not _ANY_HEADING.search(name):  # as with nearly every cell of data
        return frozenset()
    kinds = {kind for kind, pattern in HEADINGS.items() if re.fullmatch(pattern, name)}
    if len(name.split()) <= LONGEST_HEADING and not _ABOUT_SOMETHING_ELSE.search(name):
        words = re.findall(r"[^\W\d]+", name)
        kinds |= {k for k, key in _KEYWORDS.items() if any(re.fullmatch(key, w) for w in words)}
    return frozenset(kinds)


def may_be_a_word(text: str) -> bool:
    """Whether a heading, such as `ur`, is too like a word to make its row a header by itself."""
    return bool(_MAY_BE_A_WORD.fullmatch(text))


def alphabet_named(text: str) -> str | None:
    """How a heading says that its words are written, as `written` would say it."""
    kinds = kinds_of(text)
    if "transcription" not in kinds:
        # A lemma or an entry may be in any alphabet.
        is_spelling = "spelling" in kinds and heading(text).startswith(("spel", "orth", "head"))
        return "spelling" if is_spelling else None
    return next((_ALPHABETS[word] for word in heading(text).split() if word in _ALPHABETS), "ipa")


def find_column(header: Sequence[str], *names: str) -> int | None:
    """The column that has the earliest of `names`, if any does."""
    for fold in str, str.lower, heading:
        headings = list(map(fold, header))
        for name in filter(None, map(fold, names)):
            if name in headings:
                return headings.index(name)
    return None


def named_column(header: Sequence[str], name: str) -> int:
    """The column that a user asked for, by its name or by its number from 1."""
    column = find_column(header, name)
    if column is None and not (name.isdecimal() and int(name)):
        known = list(filter(None, header))
        cure = suggestion(name, known) if len(known) > _LISTED else f"they are {listing(known)}"
        raise InputError(
            f"no column is named {quote(name)}; {cure if known else 'give its number from 1'}"
        )
    return int(name) - 1 if column is None else column
