"""Dividers against 17 syllabified word lists, WikiPron, the BYU judgments, and other tools.

Name the parts to run: `lists`, `diphthongs`, `onsets`, `peers`, `byu`, `speed`, `positions`.
The part `prior`, which is not run unless it is named, rewrites the shipped weights.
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
from benchmarks.syllable_lists import FEWEST_PAIRS, Language, languages
from benchmarks.wikipron_lists import ASIDE, WITH_ONSETS, WITHOUT, OnsetList, PairList, pair_lists
from fsa.arrays import Array
from fsa.files import shipped
from maxent.division.evaluation import agreement
from maxent.division.evidence import Evidence
from maxent.division.fitting import DivisionTraining
from maxent.division.judgments import unmarked
from maxent.division.prior import SharedWeights, learn_list_weights, learn_weights, with_doubt

every_language, every_pair_list = cache(languages), cache(pair_lists)


@cache
def every_list() -> list[Language | PairList | OnsetList]:
    """All that teach the shared weights."""
    return [*every_language(), *every_pair_list(), *map(OnsetList.read, WITH_ONSETS)]


@cache
def weights_without(name: str | None) -> SharedWeights:
    """The shared weights of all the languages but one, or of them all."""
    teachers = [teacher for one in every_list() if one.name != name for teacher in one.teachers]
    lists = [
        (evidence.cues.counts, evidence.shows_diphthongs)
        for one in every_list()
        if one.name != name and not isinstance(one, OnsetList)
        for evidence in one.versions
        if evidence.divisions.joinable.sum() >= FEWEST_PAIRS
        if not evidence.cues.counts.shares["marks diphthongs"]
    ]
    weights = learn_weights(teachers, weights_without(None) if name else None)
    return {**weights, **learn_list_weights(lists)}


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


def unmarked_chances(one: PairList | OnsetList) -> Array:
    """Each candidate's probability with no marks, by weights that have not seen the language."""
    evidence, shared = one.evidence, weights_without(one.name)
    weights = np.array([shared[name] for name in evidence.cues.graded])
    model = fsa.Divider(evidence.encoding, None, with_doubt(evidence.cues, shared), weights)
    return model.probabilities(evidence.divisions)


def diphthongs() -> None:
    """The words with adjacent vowels that get their number of syllables, in lists with no marks."""
    scores = {
        one.name: one.accuracy(unmarked_chances(one)[one.evidence.divisions.joined] > 0.5)
        for one in every_pair_list()
    }
    table(["language", "words right"], ([name, f"{s:.1f}"] for name, s in scores.items()))
    without = {name.partition("_")[0] for name in WITHOUT}
    groups = {
        "all": {*scores},
        "with diphthongs": scores.keys() - without,
        "with none": without,
        "used to choose the pairs' cues": scores.keys() - {*ASIDE},
        "the others": {*ASIDE},
    }
    table(
        ["languages", "number", "words right"],
        ([name, len(g), f"{np.mean([scores[n] for n in g]):.1f}"] for name, g in groups.items()),
    )


def onsets() -> None:
    """The per cent of single consonants, and of obstruents before liquids, that are made codas."""
    rows = []
    for one in map(OnsetList.read, ("ita_latn_broad", "glg_latn_broad", *WITH_ONSETS)):
        divisions = one.evidence.divisions
        is_coda = divisions.likeliest(unmarked_chances(one)) != divisions.starts
        rows.append(
            [one.name, *(f"{100 * is_coda[divisions.sizes == n].mean():.1f}" for n in (2, 3))]
        )
    table(["", "VC.V", "obstruent . liquid"], rows)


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
    parts = {
        part.__name__: part for part in (lists, diphthongs, onsets, peers, byu, speed, positions)
    }
    with fsa.notices(lambda notice: None):
        for name in sys.argv[1:] or parts:
            (parts | {"prior": prior})[name]()


if __name__ == "__main__":
    main()
