"""Reads the models, words and numbers that the shared options name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands.arguments import Arguments, blaming

if TYPE_CHECKING:
    from fsa.segments.inventory import Inventory
    from fsa.words.lexicon import Lexicon
    from maxent.fitting.prior import Prior


def chosen_model(
    args: Arguments,
    name: str | None,
    *,
    scores: bool = True,
    maps: bool = False,
    pairs: bool = False,
) -> Any:
    """The model of this name, or the text grammar that the options give, or else English.

    Without `scores` it may be a divider, and with `maps` a grammar from input to output or a
    speller. With `pairs`, a model file may be such a grammar.
    """
    grammar, features, projections, max_length = map(
        args.get, ("grammar", "features", "projections", "max_length")
    )
    if grammar is not None:
        if maps and name is None:
            from fsa.formats.mappings import has_faithfulness

            if has_faithfulness(grammar):
                return fsa.read_mapping_grammar(grammar, features, projections)
        if name is not None or features is None:
            raise InputError("`grammar` goes with `features`, and in place of a model")
        return fsa.read_grammar(grammar, features, projections, max_length)
    if features is not None or projections is not None:
        raise InputError("`features` and `projections` go with `grammar`; a model has its own")
    check_english(args)
    model = ready_part(args, "model") or named_model(name, scores=scores, maps=maps, pairs=pairs)
    if max_length is None:
        return model
    if not isinstance(model, fsa.Grammar):
        raise InputError("`max_length` applies only to a phonotactic grammar; leave it out", name)
    return model.normalized(max_length)


def ready_part(args: Arguments, part: str) -> Any:
    """The ready language's `model`, `divider` or `speller`, unless the user has given a model."""
    return getattr(args.ready, part) if args.ready and not args.get("model") else None


def check_english(args: Arguments) -> None:
    """Refuse to use English by default, beside a speller that may be of another language."""
    if args.get("speller") is not None and not (args.ready or args.get("model")):
        from maxent.english.dictionary import is_arpabet

        if not is_arpabet(args.reading["speller"].inventory):
            raise InputError("`speller` needs a `model` of its language, even if that is English")


def named_model(
    name: str | None, *, scores: bool = True, maps: bool = False, pairs: bool = False
) -> Any:
    """A model file or a shipped model, if it is of a kind that the command can use."""
    model = maxent.load_model(name or "english")
    if isinstance(model, fsa.MappingGrammar):
        if not (maps or pairs):
            raise InputError("this model maps inputs to outputs; use it with `derive`", name)
    elif isinstance(model, fsa.Speller):
        if scores or not maps:
            raise InputError(model.CANNOT_SCORE, name)
    elif scores and not isinstance(model, fsa.Model):
        raise InputError("this model only divides words; use it with `divide`", name)
    return model


def given_features(args: Arguments) -> Inventory | None:
    """The feature table, if one is named."""
    return None if args.get("features") is None else fsa.read_features(args.features)


def as_told(args: Arguments, words: Any) -> Any:
    """A lexicon, pairs or judgments, with what the options say of how they are written."""
    return words.read_as(**args.reading)


def stripped(args: Arguments, words: Any) -> Any:
    """A lexicon or pairs, without the stress or the tones if the options say so."""
    words = words.without_stress() if args.get("no_stress") else words
    return words.without_tone() if args.get("no_tone") else words


def training(args: Arguments, column: str = "column") -> tuple[Lexicon, Inventory | None]:
    """The lexicon, and the feature table if one is named.

    `column` is the option that says where in the lexicon the words are.
    """
    table = given_features(args)
    words = fsa.read_lexicon(args.lexicon, table, args.get(column), where=args.where)
    return stripped(args, as_told(args, words)), table


def typed_words(args: Arguments) -> Lexicon:
    """The words that were typed. The page's are a lexicon already, which has their lines."""
    return args.words if isinstance(args.words, fsa.Lexicon) else fsa.Lexicon(args.words)


def word_parts(args: Arguments, model: Any) -> Iterator[Lexicon]:
    """The words that were typed, and then those of the file, a part at a time."""
    words, file, keep_columns = args.words, args.file, bool(args.get("keep_columns"))
    if not words and file is None:
        raise InputError('there are no words; give some, as in "B L IH1 K", or `file`')
    if keep_columns and (words or file is None):
        raise InputError("`keep_columns` goes with `file` alone; leave out the other words")
    # What is typed on the page is never tried as a path.
    for word in () if isinstance(words, fsa.Lexicon) else words:
        if re.search(r"\.(txt|tsv|csv|xlsx)$", word) and Path(word).is_file():
            raise InputError(f"{word} is a file; put `file` before it")
    parts: Iterable[Lexicon] = []
    if words:
        parts = [replace(typed_words(args), is_part=file is not None)]
    if file is not None:
        listed = fsa.stream_lexicon(
            file, model.inventory, args.column, keep_columns, where=args.where
        )
        parts = chain(parts, listed)
    for part in parts:
        part = as_told(args, part)
        yield part.with_variants(model.inventory.segments) if args.get("variants") else part


def in_pieces(parts: Iterable[Lexicon], size: int) -> Iterator[Lexicon]:
    """Smaller parts, for results that are many times larger than their words."""
    return (piece for part in parts for piece in part.pieces(size))


def given_prior(args: Arguments) -> Prior:
    """The prior on constraint weights."""
    mean = {} if args.get("mu") is None else {"mu": args.mu}
    with blaming("mu"):
        maxent.Prior(**mean)
    with blaming("sigma"):
        return maxent.Prior(**mean, **args.given("sigma", "negative"))


def sigmas_to_compare(args: Arguments) -> list[float] | None:
    """The priors of cross-validation, if it is asked for."""
    from maxent.tableaux.bias import read_sigma

    if args.cross_validate is None:
        return None
    with blaming("cross_validate"):
        return list(map(read_sigma, args.cross_validate.split(",")))


def number_range(text: str, kind: type, least: float, most: float) -> tuple[Any, Any]:
    """`3:5`, `3`, `3:` or `:5` as its two ends."""
    ends = text.split(":")
    try:
        low, high = ends if len(ends) > 1 else ends * 2
        return kind(low) if low else least, kind(high) if high else most
    except ValueError:
        raise InputError(f"{text!r} is not a range; write one such as 4:6") from None
