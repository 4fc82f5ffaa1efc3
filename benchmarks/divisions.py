"""Dividers against 17 syllabified word lists, the BYU judgments, and other tools.

Name the parts to run: `lists`, `peers`, `byu`, `speed`, `positions`. The part `prior`, which is
not run unless it is named, rewrites the shipped weights.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

import fsa
import maxent
from benchmarks.common import table
from benchmarks.syllabifiers import PEERS, maximal_onset
from benchmarks.syllable_lists import Language, languages, weights_of
from fsa.files import shipped
from maxent.division.evaluation import agreement
from maxent.division.evidence import Evidence
from maxent.division.fitting import DivisionTraining
from maxent.division.judgments import unmarked
from maxent.division.prior import SharedWeights

every_language = cache(languages)


@cache
def weights_without(name: str | None) -> SharedWeights:
    """The shared weights of all the languages but one, or of them all."""
    others = [language for language in every_language() if language.name != name]
    return weights_of(others, weights_without(None) if name else None)


def fitted(language: Language, words: list[str]) -> fsa.Divider:
    """The language's divider, with a prior that has seen none of its marks."""
    return DivisionTraining(
        Evidence.of(words, None, None), shared=weights_without(language.name)
    ).model()


def accuracy(found: list[str], language: Language) -> float:
    """The per cent of the test words that are divided just as the list has them."""
    return 100 * float(np.mean([a == b for a, b in zip(found, language.test, strict=True)]))


def with_mean(header: list[str], row: Callable[[Language], list[float]]) -> None:
    """Print a row for each language, and then their mean."""
    rows = []

    def lines() -> Iterator[list[str]]:
        for language in every_language():
            rows.append(row(language))
            yield [language.name, *(f"{value:.1f}" for value in rows[-1])]
        yield ["mean", *(f"{value:.1f}" for value in np.mean(rows, axis=0))]

    table(["", *header], lines())


def lists() -> None:
    """Word accuracy by the number of marked words, and the confidence stated with none."""

    def row(language: Language) -> list[float]:
        plain, test = language.with_marks(0), [*map(unmarked, language.test)]
        untaught = fitted(language, plain)
        marked = {unmarked(word): word for word in language.train}
        asked = maxent.words_to_mark([*marked], untaught, 100).word
        lists = (
            language.with_marks(100),
            [*(marked[word] for word in asked), *plain],
            language.with_marks(len(language.train)),
        )
        first = untaught.divide(test, 1)
        others = (fitted(language, words).divide(test, 1) for words in lists)
        scores = [accuracy(found.division, language) for found in (first, *others)]
        return [scores[0], 100 * first.probability.mean(), *scores[1:]]

    with_mean(["no marks", "stated", "100 marked", "100 suggested", "four fifths marked"], row)


def peers() -> None:
    """The word accuracy of other syllabifiers, which also see the whole list without marks."""

    def row(language: Language) -> list[float]:
        plain, test = language.with_marks(0), [*map(unmarked, language.test)]
        return [accuracy(peer(plain)(test), language) for peer in PEERS.values()]

    with_mean([*PEERS], row)


def byu() -> None:
    """Agreement with speakers. Only the last model is fitted to them, and is cross-validated."""
    judgments, edges = maxent.read_judgments(), maxent.load_model("edges")
    divisions, counts = judgments.candidates(edges.encoding)
    blick = fsa.read_lexicon(maxent.public_file("blick-lexicon.txt"))
    parsed = np.array(maximal_onset([*blick], 1)([*judgments.lexicon]))[divisions.owners]
    maximal = (np.array(divisions.spell(edges.inventory)) == parsed).astype(float)
    dictionary = Evidence.of(fsa.read_lexicon("cmudict"), None, None)
    models = {
        "edge grammar (`--model edges`)": edges,
        "sub-words by a bigram": maxent.fit_ngram(blick),
        "sub-words by the English model": maxent.load_model(),
        "`fit divisions cmudict`, no English mark": DivisionTraining(
            dictionary, shared=weights_without("eng")
        ).model(),
    }
    chances = {"maximal onset": maximal} | {
        name: fsa.Divider.of(model).probabilities(divisions) for name, model in models.items()
    }
    figures = {name: agreement(divisions, counts, p) for name, p in chances.items()}
    figures["`fit divisions byu`, out of fold"] = maxent.cross_validate_divisions(judgments)[0]
    table(
        ["model", "r, all candidates", "r, V.CV of VCV words", "most popular found"],
        (
            [name, f"{f['r_all']:.3f}", f"{f['r_vcv']:.3f}", f"{f['accuracy']:.1%}"]
            for name, f in figures.items()
        ),
    )
    longer_words(
        DivisionTraining(Evidence.of(judgments, None, None), shared=weights_without("eng")).model()
    )


def longer_words(model: fsa.Divider) -> None:
    """A model of two-syllable judgments against the English list's marks, by syllables."""
    english = Language.read("eng")
    words = [*english.test, *english.train]
    unreadable = model.reader.attempt(words).hopeless
    words = [word for index, word in enumerate(words) if index not in unreadable]
    rows = []
    for name, sizes in ("2", [1]), ("3", [2]), ("4 or more", range(3, 20)):
        figures = maxent.evaluate_divisions([w for w in words if w.count(".") in sizes], model)[0]
        rows.append([name, f"{figures['words']:,}", f"{figures['break_accuracy']:.1%}"])
    table(["syllables", "words", "breaks as marked"], rows)


def speed() -> None:
    """Processor time, on the 30,000 Dutch words."""
    dutch = Language.read("nld")
    marked, plain = [*dutch.train, *dutch.test, *dutch.short], dutch.with_marks(0)

    def timed(call: Callable[..., object], *arguments: object) -> float:
        start = time.process_time()
        call(*arguments)
        return time.process_time() - start

    print(f"fit to {len(marked):,} marked words: {timed(maxent.fit_divisions, marked):.1f} s\n")
    english = [*fsa.read_lexicon("cmudict")]
    jobs = {
        "no marks": (maxent.fit_divisions(plain).divide, plain, 1),
        "all marked": (maxent.fit_divisions(marked).divide, plain, 1),
        "the English default, on `cmudict`": (maxent.load_model("divisions").divide, english, 1),
    } | {name: (peer(plain), plain) for name, peer in PEERS.items() if name != "maximal onset"}
    maxent.divide(["lemon"])  # or the first call would pay for importing pandas
    times = {name: [timed(*job) / len(job[1]) for _ in range(4)] for name, job in jobs.items()}
    legality = min(times["NLTK legality"])
    table(
        ["divider", "words a second", "times NLTK legality", "first call, times as long"],
        (
            [name, f"{1 / min(t):,.0f}", f"{legality / min(t):.1f}", f"{t[0] / min(t):.1f}"]
            for name, t in times.items()
        ),
    )


def positions() -> None:
    """Held-out log probability of a bigram with syllable positions, by who parsed 5,000 words."""

    def row(language: Language) -> list[float]:
        train, test = (
            [*map(unmarked, language.train[:5000])],
            [*map(unmarked, language.test[:1000])],
        )
        divided = maxent.fit_divisions(train).divide(train, 1).division.tolist()
        models = (maxent.fit_ngram(words, syllables=True) for words in (train, divided))
        return [100 * float(np.nanmean(model.score(test).logprob)) for model in models]

    with_mean(["maximal onset, per 100 words", "divider"], row)


def prior() -> None:
    """Learn the shipped weights from all the lists."""
    rows = (f"{name}\t{weight:.4f}\n" for name, weight in weights_without(None).items())
    with open(shipped("models/division-prior.tsv"), "w", encoding="utf-8") as stream:
        stream.writelines(["cue\tweight\n", *rows])


def main() -> None:
    parts = {part.__name__: part for part in (lists, peers, byu, speed, positions)}
    with fsa.notices(lambda notice: None):
        for name in sys.argv[1:] or parts:
            (parts | {"prior": prior})[name]()


if __name__ == "__main__":
    main()
