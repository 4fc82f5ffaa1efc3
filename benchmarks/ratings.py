"""Every model family against every set of ratings, as Spearman's ρ."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import fsa
import maxent
from benchmarks.common import data, table
from fsa.errors import LimitError
from fsa.sheets.sheet import open_sheet
from maxent.correlation import spearman
from maxent.evaluation.ratings import penalties


class RatedSet(NamedTuple):
    """Some ratings, by their public name or their file, and the files that a model learns from."""

    name: str
    source: str
    lexicon: str
    features: str | None = None

    def ratings(self) -> str | Path:
        return data(self.source) if "/" in self.source else self.source


SETS = [
    RatedSet("Daland", "daland", "blick-lexicon.txt"),
    RatedSet(
        "Scholes", "scholes", "english-onsets/LearningData.txt", "english-onsets/Features.txt"
    ),
    RatedSet("Albright and Hayes", "albright-hayes", "blick-lexicon.txt"),
    RatedSet("Turkish", "ratings/turkish/ratings.tsv", "ratings/turkish/lexicon.tsv"),
    RatedSet("Spanish", "ratings/spanish/ratings.tsv", "ratings/spanish/lexicon.tsv"),
    RatedSet("Durvasula, English", "ratings/durvasula/english.csv", "blick-lexicon.txt"),
    RatedSet(
        "Durvasula, Korean", "ratings/durvasula/korean-narrow.csv", "wikipron/kor_hang_narrow.tsv"
    ),
]
FAMILIES: dict[str, Any] = {
    "learned by gain, 200": partial(maxent.learn, max_constraints=200, selection="gain"),
    "learned by O/E, 200": partial(maxent.learn, max_constraints=200, selection="oe"),
    "feature PDFA": maxent.fit_pdfa,
    "feature PDFA + segments": partial(maxent.fit_pdfa, segment_factor=True),
    "Albright": maxent.fit_class_bigram,
    "bigram": maxent.fit_ngram,
    "trigram": partial(maxent.fit_ngram, order=3),
}


def models() -> Iterator[tuple[str, str, Any]]:
    """Each model, trained on the BLICK lexicon, and whether it has syllable positions."""
    words = fsa.read_lexicon(maxent.public_file("blick-lexicon.txt"))
    yield "default English model", "yes", maxent.load_model()
    yield "wordlikeness", "yes", maxent.fit_wordlikeness(words)
    yield "edge grammar", "no", maxent.fit_edges(words)
    for name, fit in FAMILIES.items():
        yield name, "no", fit(words)
        yield name, "yes", fit(words, syllables=True)


def stressed(words: fsa.Lexicon, model: Any) -> fsa.Lexicon:
    """The edge grammar cannot sum over stress, so for it a monosyllable is given main stress."""
    if not model.encoding.rules:
        return words
    known = model.inventory.labels
    return fsa.Lexicon([" ".join(s if s in known else f"{s}1" for s in w.split()) for w in words])


def languages() -> None:
    """The models that need no settings, each fitted to the lexicon that goes with the ratings."""
    fits: dict[str, Any] = {
        "wordlikeness": maxent.fit_wordlikeness,
        "wordlikeness, `--bans`": partial(maxent.fit_wordlikeness, bans=True),
        "trigram": partial(maxent.fit_ngram, order=3),
        "trigram, `--smoothing similarity`": partial(
            maxent.fit_ngram, order=3, smoothing="similarity"
        ),
    }

    @cache
    def fitted(name: str, lexicon: str, features: str | None) -> Any:
        return fits[name](fsa.read_lexicon(data(lexicon)), features and data(features))

    def rho(name: str, rated: RatedSet) -> str:
        try:
            model = fitted(name, rated.lexicon, rated.features)
        except LimitError:
            return "too large"
        except fsa.InputError:  # a list of onsets has no bans
            return ""
        return f"{maxent.evaluate(rated.ratings(), model, 0).spearman[0]:.3f}"

    table(["model", *(s.name for s in SETS)], ([n, *(rho(n, s) for s in SETS)] for n in fits))


def main() -> None:
    languages()
    sets = {name: maxent.read_ratings(name) for name in ("daland", "albright-hayes", "scholes")}
    _, *rows = (
        cells for _, cells in open_sheet(maxent.public_file("ratings/daland-2011.csv")).rows()
    )
    unattested = np.array(sets["daland"].groups) == "unattested"
    sonority = np.array([float(cells[5]) for cells in rows if cells[1] == "unattested"])

    def row(name: str, syllables: str, model: Any) -> list[object]:
        scores = {
            key: -penalties(model, stressed(rated.words, model)) for key, rated in sets.items()
        }
        pairs = [(scores[key], rated.ratings) for key, rated in sets.items()]
        pairs += [
            (scores["daland"][unattested], y)
            for y in (sets["daland"].ratings[unattested], sonority)
        ]
        return [
            name,
            syllables,
            f"{model.parameters:,}",
            *(f"{spearman(*pair):.3f}" for pair in pairs),
        ]

    table(
        [
            "model",
            "syllables",
            "parameters",
            "Daland",
            "Albright and Hayes",
            "Scholes",
            "unattested",
            "sonority",
        ],
        (row(*model) for model in models()),
    )
    onsets = fsa.read_lexicon(data("english-onsets/LearningData.txt"))
    features = fsa.read_features(data("english-onsets/Features.txt"))
    settings: dict[str, dict[str, Any]] = {
        "defaults": {},
        "`--selection oe --complements`": {"selection": "oe", "complements": True},
    }
    learned = {
        name: maxent.learn(onsets, features, **options) for name, options in settings.items()
    }
    table(
        ["learned from English onsets", "constraints", "Scholes"],
        (
            [name, m.parameters, f"{maxent.evaluate('scholes', m, 0).spearman[0]:.3f}"]
            for name, m in learned.items()
        ),
    )


if __name__ == "__main__":
    main()
