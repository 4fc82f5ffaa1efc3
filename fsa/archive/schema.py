"""The schema of model files: the kinds of record, and the fields of each.

A class says which kind it is with `stored_as`, so it can be renamed or moved freely. Adding a
kind, or a field with a default, is safe. Any other change here needs a new `VERSION`, and a
step in `migration.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

VERSION = 4

_MODEL = ("encoding", "info")
FIELDS: dict[str, tuple[str, ...]] = {
    "inventory": ("segments", "features", "values", "bases", "signs"),
    "profile": ("rows", "notations", "diphthongs"),
    "reader": ("inventory", "stress", "tone", "from_ipa", "spaced", "profile", "full_vowels"),
    "rule": ("feature", "segments", "context", "mark", "varies"),
    "encoding": ("reader", "positions", "onsets", "rules"),
    "table": ("columns", "next"),
    "counted acceptor": ("table", "bounds", "parameters", "counts"),
    "weighted acceptor": ("table", "weights"),
    "tier": ("name", "criteria", "features", "longest", "shortest"),
    "constraint": ("text", "tier", "name", "family", "acceptor"),
    "norms": ("lengths", "quantiles"),
    "grammar": (
        *(*_MODEL, "constraints", "weights", "parts"),
        *("log_z", "max_length", "syllable_cost", "details", "norms"),
    ),
    "factor": ("features", "order", "tier"),
    "pdfa": (*_MODEL, "factors", "weights", "product"),
    "ngram": (
        *(*_MODEL, "order", "levels", "shorter", "oldest", "openings"),
        *("backoffs", "grams", "masses", "interpolated"),
    ),
    "part": ("name", "machine", "contexts", "values"),
    "wordlikeness": (*_MODEL, "parts", "counts", "segment_cost", "log_z", "norms"),
    "class bigram": (*_MODEL, "scores", "parses"),
    "trie": ("degrees", "labels", "counts"),
    "lexicon counts": (
        *("beginnings", "endings", "prefixes", "suffixes"),
        *("pairs", "segments", "shares", "roles", "retired", "vowels", "verdicts"),
    ),
    "cue family": ("views", "answers"),
    "cues": ("inventory", "counts", "graded", "families", "syllabic"),
    "divider": (*_MODEL, "subwords", "cues", "cue_weights"),
    "pairs": ("inputs", "outputs", "counts"),
    "spelling cues": ("classes", "chains", "tries", "sizes", "traits", "weights", "pair_traits"),
    "sparse ngram": ("contexts", "sizes", "labels", "counts", "discounts"),
    "spelling transducer": ("pairs", "cues", "memories", "ngram", "temperature"),
    "dictionary": ("spellings", "symbols", "labels"),
    "speller": (*_MODEL, "letters", "dictionary", "reading", "writing"),
    "gen": (
        *("counted", "all_edits", "structure", "metathesis", "coalescence"),
        *("inserted", "unbuilt", "after_junctures"),
    ),
    "mapping grammar": (
        *(*_MODEL, "constraints", "weights", "ranked"),
        *("never", "silent", "details", "gen"),
    ),
}

CLASSES: dict[str, Callable[..., Any]] = {}
KINDS: dict[type, str] = {}
Stored = TypeVar("Stored", bound=type)


def stored_as(kind: str) -> Callable[[Stored], Stored]:
    """Marks the class that holds a kind of record. Its constructor takes that kind's fields."""

    def register(cls: Stored) -> Stored:
        CLASSES[kind], KINDS[cls] = cls, kind
        return cls

    return register
