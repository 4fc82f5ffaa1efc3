"""What a student needs to write a grammar: keys to the notation, the library, and examples."""

from __future__ import annotations

from fsa.mappings.library import Standard, standards

_CLASSES = {
    "[+voice,-son]": "a natural class",
    "{p,t,k}": "any one of these",
    "#": "the edge of the word",
}
_PATTERNS = {
    "*t l": "a ban on t followed by l; put spaces between segments",
    **_CLASSES,
    "[^+nasal]": "any segment outside a class",
    "[]": "any segment or edge",
    "(a | i n)": "either",
    "a*   a+   a?": "any number; at least one; at most one",
    "*[αback][-αback] (tier=[V])": "α is the same value each time; a tier hides all other segments",
}
KEYS = {
    "patterns": _PATTERNS,
    "grammars": {
        "NoCoda >> Max, Dep": "a ranking; commas part the constraints of one stratum",
        "NoCoda  9": "or else a weight, with a constraint on each line",
        "Fin: *C #": "a name of your own; C is any consonant, and V any vowel",
        **_PATTERNS,
        "*[+voice] / _ #": "a ban in a context",
        "Max[V]   Dep(ə)": "against deleting or inserting such a segment",
        "Ident[voice]": "against changing a feature; a change that nothing counts is not tried",
        "*Map(p,f)": "against one change",
        "A & B": "local conjunction",
        "never *C C": "no candidate has this",
    },
    "rules": {
        "t → d / V _ V": "t becomes d between vowels; -> will do for the arrow",
        "Name: …": "a rule's name. Rules apply in the order of their lines",
        "∅ → i / C _ C": "insertion; ∅ or 0 is nothing",
        "C   V   N   G": "a consonant, a vowel, a nasal, a glide",
        **_CLASSES,
        "+": "the edge of a morpheme",
        "[αplace]": "the same value wherever α stands",
        "(C)   C0": "an optional part; any number",
        "(iterative)   (optional)": "after a rule: each change can feed the next; it may not apply",
        "segments: i e a o u": "on the first line, the sounds that a change should prefer",
    },
}
"""Under the name of each key, how things are written and what they mean."""

DEVOICING = "*FinalVoice >> Max, Dep >> Ident[voice]"
GRAMMARS = {
    "Weights": {"grammar": "*[-sonorant,+voice] #  9\nIdent[voice]  7\nMax  10\nDep  11"},
    "Syllables": {"words": "apat\npatka", "grammar": "Onset, NoCoda, *Complex, Max >> Dep"},
    "Harmony": {
        "words": "kɯz+im\ngyl+ɯm",
        "grammar": "Ident-Root[back], Agree[back] >> Ident[back]",
    },
    "Stress": {
        "words": "pataka\npatakamana",
        "grammar": "FtBin, Trochee >> Parse-σ >> AllFeetRight, MainRight",
    },
    "Your own features": {
        "words": "anpa\nanta",
        "grammar": "*[+nasal,αlabial][C,-αlabial] >> Ident[labial][-nasal] >> Ident[labial]",
        "features": "segment\tsyllabic\tnasal\tlabial\na\t+\t-\t-\nm\t-\t+\t+\nn\t-\t+\t-\n"
        "p\t-\t-\t+\nt\t-\t-\t-",
    },
}
PLURALS = {
    "words": "kæt+z\ndɑɡ+z\nbʌs+z",
    "rules": "Epenthesis: ∅ → ɪ / [+strident] _ [+strident]\nDevoicing: z → s / [-voice] _",
}
RULES = {
    "Opacity": {
        "words": "ɹajtɚ\nɹajdɚ",
        "rules": "Raising: a → ʌ / _ j [-voice]\nFlapping: {t, d} → ɾ / {V, j} _ V",
    },
    "Assimilation": {
        "words": "in+pa\nin+ka\nin+ta",
        "rules": "Assimilation: n → [αplace] / _ C[αplace]",
    },
}
_CV = "Onset\nNoCoda\nMax\nDep-V\nDep-C"
RANKINGS = {"From pairs": {"tableaux": "apat → ʔapa\npata → pata", "constraints": _CV}}
TYPOLOGIES = {"From inputs": {"tableaux": "V\nCVC", "constraints": _CV}}


def library() -> dict[str, list[Standard]]:
    """The standard constraints, by family."""
    families: dict[str, list[Standard]] = {}
    for standard in standards():
        families.setdefault(standard.family, []).append(standard)
    return families
