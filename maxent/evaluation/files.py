"""Ratings files, with a row for each item or for each response; and three public sets."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean  # exact, so that equal values stay tied
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, located, notify, quote
from fsa.files import PathLike
from fsa.formats.wordlists import bad_cells, described
from fsa.models.model import Model
from fsa.sheets.cells import is_error, is_gap
from fsa.sheets.numbers import Numerals, answer
from fsa.sheets.sheet import open_sheet
from fsa.sheets.table import DataTable
from fsa.spelling.speller import Speller
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
from fsa.words.rows import prepared
from maxent.downloads import public_file, sources
from maxent.english.spellings import transcribed
from maxent.evaluation.agreement import Responses
from maxent.evaluation.columns import RATINGS, covariate_columns, covariate_numerals, rating_columns

if TYPE_CHECKING:
    from pandas import DataFrame

_LISTED = 100  # an error gives so many causes
_PUBLIC_BYTES = 100_000  # no public set is larger, so a larger file is not hashed
FEWEST_WORDS = 3
"""Any two words correlate perfectly."""
# Each set's file, and its columns of words, ratings and groups.
PUBLIC_SETS = {
    "daland": ("ratings/daland-2011.csv", "phono_cmu", "likert_rating", "attestedness"),
    "albright-hayes": (
        "ratings/albright-hayes-2003.csv",
        "Verb_apra",
        "Phonological Well-Formedness Rating (PhonWF)",
        None,
    ),
    "scholes": ("ratings/scholes-1966.csv", "word", "rating", None),
}


@dataclass(frozen=True, eq=False)
class Ratings:
    """Each distinct word's mean rating, higher being better, and its group if it has one.

    `responses` are the rows that were averaged, and `covariates` each word's mean in some
    other columns.
    """

    words: Lexicon
    ratings: Array  # (words,)
    groups: list[str] | None = None
    responses: Responses | None = None
    covariates: dict[str, Array] = field(default_factory=dict)

    def covariates_of(self, word: int) -> dict[str, float]:
        """Those of the word with this number."""
        return {name: values[word] for name, values in self.covariates.items()}

    def __repr__(self) -> str:
        return f"<Ratings of {len(self.words):,} words>"

    def pooled(self) -> Ratings:
        """Without the groups, so that a word that is in several has one mean over all of them."""
        words, given = self.words.words, self.responses
        if self.groups is None or len(set(words)) == len(words):
            return self
        lines = self.words.lines or range(1, len(words) + 1)
        given = given or Responses(np.arange(len(words)), self.ratings, np.arange(len(words)))
        rows = zip(given.words, given.ratings, given.raters, strict=True)
        responses = [
            _RatingRow(lines[i], words[i], value, None, self.covariates_of(i), str(who))
            for i, value, who in rows
        ]
        return _averaged(responses, self.words)


class _RatingRow(NamedTuple):
    """One row of a ratings file."""

    line: int
    word: str
    rating: float
    group: str | None
    covariates: dict[str, float]
    rater: str | None = None


def read_ratings(
    path: PathLike | DataFrame,
    word: str | None = None,
    rating: str | None = None,
    group: str | None = None,
    skip_bad: bool = False,
    models: Iterable[Model] = (),
    rater: str | None = None,
    *,
    written: str | None = None,
    profile: Profile | PathLike | None = None,
    read: Iterable[str] = (),
    speller: Speller | None = None,
    covariates: Sequence[str] = (),
) -> Ratings:
    """Ratings, averaged over the rows that have the same word and group.

    `yes` and `no` are 1 and 0, and `50%` is 0.5. A row whose rating is blank or NA is a missed
    response: it is left out, and counted in a notice. Any other row that cannot be used is bad, and
    one error lists all the bad rows.

    Args:
        path: A file, a DataFrame, or one of `PUBLIC_SETS` by name.
        word: The column of transcriptions, by name or by number from 1.
        rating: The column of ratings; or one for each rater, as in `Ann,Bo` or the range `2:9`.
        group: A column that divides the words into groups; by default, one headed `group`.
        skip_bad: Leave the bad rows out, and say how many there were.
        models: A row is also bad if one of these cannot read its word.
        rater: The column that says who gave each response; by default, one such as `participant`.
        written: The words' alphabet. `Lexicon.read_as` describes this and the next three.
        profile: An orthography profile, or its file.
        read: Rows of a profile, such as `ng=ŋ`.
        speller: What pronounces the words, if they are spellings and not English.
        covariates: Columns of numbers, or of yes and no, to keep, for `evaluate` to control for.

    Returns:
        The distinct words and their mean ratings.

    Example:
        >>> import pandas
        >>> table = pandas.DataFrame({"word": ["p a", "p a", "b a", "m a"], "rating": [4, 5, 2, 1]})
        >>> maxent.read_ratings(table).ratings.tolist()
        [4.5, 2.0, 1.0]
    """
    public = None
    if isinstance(path, str | os.PathLike):
        public = next((found for found in PUBLIC_SETS.values() if _is_set(path, found[0])), None)
    elif not hasattr(path, "columns"):
        raise InputError("give the ratings as a DataFrame, or as the name of a file")
    if public:
        file, *usual = public
        word, rating, group = word or usual[0], rating or usual[1], group or usual[2]
        path = public_file(file) if str(path).lower() in _names(file) else path
    chosen = {"words": word, "groups": group, "raters": rater}
    table = DataTable(open_sheet(path), RATINGS, chosen, [rating] if rating else [])
    covariates = [covariates] if isinstance(covariates, str) else covariates
    like = described(table).read_as(written, profile, read, speller)
    with located(table.source):
        responses, bad = _responses(table, rating, covariates, is_public=bool(public))
        return _averaged(_without_bad(responses, bad, models, skip_bad, like), like)


def screened(ratings: Ratings, models: Iterable[Model], skip_bad: bool) -> Ratings:
    """Ratings that have been read already, checked against the models as a file's rows are."""
    words = ratings.words
    lines = words.lines or range(1, len(words) + 1)
    groups: Iterable[str | None] = ratings.groups or [None for _ in words]
    covariates = map(ratings.covariates_of, range(len(words)))
    responses = list(map(_RatingRow, lines, words, ratings.ratings, groups, covariates))
    with located(words.source):
        kept = _without_bad(responses, {}, models, skip_bad, words)
        if len(kept) == len(responses):
            return ratings
        rest = _averaged(kept, words)
    if ratings.responses is None:
        return rest
    readable = {response.word for response in kept}
    chosen = np.array([word in readable for word in words])
    return replace(rest, responses=ratings.responses.of_words(chosen))


def _responses(
    table: DataTable, rating: str | None, covariates: Sequence[str], is_public: bool
) -> tuple[list[_RatingRow], dict[int, str]]:
    """The rows that have a word and a rating, and under each bad row's line what is wrong."""
    controls = covariate_columns(table, covariates)
    rated = rating_columns(table, rating, controls.values())
    numerals = {place: table.numerals(place) for place in rated}
    numerals |= {p: covariate_numerals(table, name, p, rated) for name, p in controls.items()}
    responses: list[_RatingRow] = []
    bad, missed = {}, []
    for part in table.parts():
        problems = bad_cells(table, part)
        if not is_public:
            problems |= table.cut_rows(part, max(rated) + 1)
        words, groups, raters = (part.column(table.place(r)) for r in ("words", "groups", "raters"))
        columns = {place: part.column(place) for place in rated}
        others = {place: part.column(place) for place in controls.values()}
        for row, line in enumerate(part.lines):
            word = unicodedata.normalize("NFC", " ".join(words[row].split()))
            if is_public and not (word := _corrected(word)):
                continue
            cells = {place: column[row] for place, column in columns.items()}
            given = {place: text for place, text in cells.items() if not is_gap(text)}
            if not given or (len(given) < len(cells) and any(map(is_error, cells.values()))):
                missed.append(line)
            if given and row in problems:
                bad[line] = problems[row]
                continue
            try:
                values = {place: _number(text, numerals[place]) for place, text in given.items()}
                controlled = {
                    name: _covariate(name, others[place][row], numerals[place])
                    for name, place in (controls.items() if given else ())
                }
            except InputError as error:
                bad[line] = error.message
                continue
            group = groups[row] if "groups" in table.roles else None
            for place, value in values.items():
                rater = raters[row] if len(rated) == 1 else f"{raters[row]} {place}"
                responses.append(_RatingRow(line, word, value, group, controlled, rater))
    said = f"a rating is missing in line {listing(missed, 5)}" if missed else ""
    if not is_public:
        is_headed = len(rated) == 1 and "rating" in table.columns[rated[0]].kinds
        uses = {"ratings": rated, "covariates": list(controls.values())}
        table.tell(uses, said, is_headed=is_headed or bool(rating))
    elif said:
        notify(f"{table.source}: {said}")
    return responses, bad


def _number(text: str, numerals: Numerals) -> float:
    return numerals(text) if (yes := answer(text)) is None else yes


def _covariate(name: str, text: str, numerals: Numerals) -> float:
    if is_gap(text):
        raise InputError(f"the covariate {quote(name)} is missing")
    return _number(text, numerals)


def as_rated(words: Lexicon, model: Model) -> Lexicon:
    """Rated words, ready for a model. Among transcriptions, no word is taken for a spelling."""
    several = {
        index: f"{quote(words.words[index])} has several variants; keep the one that was rated"
        for index, variants in words.variants(model.inventory.segments).items()
        if len(variants) > 1
    }
    words = prepared(replace(words, problems=several), model.reader)
    return transcribed(words, model.reader, strict=True)


def _without_bad(
    responses: list[_RatingRow],
    bad: dict[int, str],
    models: Iterable[Model],
    skip_bad: bool,
    like: Lexicon,
) -> list[_RatingRow]:
    """The responses that every model can score. All models are judged on the same words."""
    words = list(dict.fromkeys(response.word for response in responses))
    causes: dict[str, str] = {}
    for model in models:
        if not isinstance(model, Model):
            raise InputError("a division model does not score words; give another")
        ready = as_rated(replace(like, words=words, lines=None), model)
        unreadable = model.encoding.with_optional_stress().attempt(ready.words).hopeless
        causes |= {words[index]: cause for index, cause in {**unreadable, **ready.problems}.items()}
    bad = bad | {r.line: causes[r.word] for r in responses if r.word in causes}
    if bad and not skip_bad:
        lines: dict[str, list[int]] = defaultdict(list)
        for line in sorted(bad):
            lines[bad[line]].append(line)
        listed = [f"  line {listing(found)}: {cause}" for cause, found in lines.items()]
        more = [f"  and {len(listed) - _LISTED:,} more"] if len(listed) > _LISTED else []
        raise InputError(
            f"{len(bad):,} of the rows cannot be used; correct them, or leave them out with "
            "`skip_bad=True`\n" + "\n".join(listed[:_LISTED] + more)
        )
    if bad:
        notify(f"left out {len(bad):,} of the rows as bad (line {listing(sorted(bad), 20)})")
    return [response for response in responses if response.word not in causes]


def _averaged(responses: list[_RatingRow], like: Lexicon) -> Ratings:
    items: dict[tuple[str, str | None], list[_RatingRow]] = defaultdict(list)
    for response in responses:
        items[response.word, response.group].append(response)
    if len(items) < FEWEST_WORDS:
        cause = f"there are ratings of fewer than {FEWEST_WORDS} words"
        raise InputError(f"{cause}; a correlation needs more")
    firsts = [rows[0] for rows in items.values()]
    every = [row for rows in items.values() for row in rows]
    raters = [row.rater or f"line {row.line}" for row in every]
    lines = [row.line for row in firsts]
    return Ratings(
        replace(like, words=[row.word for row in firsts], lines=lines),
        np.array([np.mean([row.rating for row in rows]) for rows in items.values()]),
        [str(row.group) for row in firsts] if any(row.group for row in firsts) else None,
        Responses(
            np.repeat(np.arange(len(items)), [len(rows) for rows in items.values()]),
            np.array([row.rating for row in every]),
            np.unique(raters, return_inverse=True)[1],
        ),
        {
            name: np.array([mean(row.covariates[name] for row in rows) for rows in items.values()])
            for name in firsts[0].covariates
        },
    )


def _names(file: str) -> tuple[str, ...]:
    """What a public set may be called: `daland`, or `daland-2011`."""
    stem = file.removeprefix("ratings/").removesuffix(".csv")
    return stem, stem.rsplit("-", 1)[0]


def _is_set(path: PathLike, file: str) -> bool:
    """Whether a path names a public set, or is a copy of one."""
    if str(path).lower() in _names(file):
        return True
    small = Path(path).is_file() and Path(path).stat().st_size < _PUBLIC_BYTES
    return small and hashlib.sha256(Path(path).read_bytes()).hexdigest() == sources()[file][1]


def _corrected(word: str) -> str:
    """Daland's file marks codas, as in `FCoda`, and Albright and Hayes's has `F LEH` for F L EH."""
    return re.sub(r"\bLEH\b", "L EH", word.replace("Coda", ""))
