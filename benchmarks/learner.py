"""`learn` beside the UCLA command-line learner, and its speed and ratings with its defaults."""

import argparse
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import fsa
import maxent
from benchmarks.common import PHONOFSA, data, process, table, write_lines
from benchmarks.ratings import SETS, RatedSet

DRAWS = 5


def compare(name: str, jars: Path, folder: Path) -> list[object]:
    """One language, in a scratch copy of its folder."""
    for file in "corpus", "test", "features", "projections", "params":
        shutil.copyfile(data(f"learn/{name}/{file}.txt"), folder / f"{file}.txt")
    settings = dict(
        line.partition("\t")[::2] for line in (folder / "params.txt").read_text().splitlines()
    )
    path = f"{jars}/jar/*:{jars}/extern/*"
    theirs = process(
        "java", "-Xmx8g", "-cp", path, "edu.jhu.maxent.Maxent", "params.txt", folder=folder
    )
    ours = process(
        *(PHONOFSA, "learn", "corpus.txt", "--features", "features.txt", "-o", "model"),
        *("--projections", "projections.txt", "--max-constraints", settings["-maxConSize"]),
        *("--max-length", settings["-maxWordLength"]),
        folder=folder,
        repeats=3,
    )
    their_grammar = fsa.read_grammar(
        folder / "grammar.txt",
        folder / "features.txt",
        folder / "projections.txt",
        int(settings["-maxWordLength"]),
    )
    models = their_grammar, fsa.load(folder / "model")
    old, new = (m.score(fsa.read_lexicon(folder / "test.txt")).logprob.mean() for m in models)
    speed = f"{theirs.seconds / ours.seconds:.0f}"
    return [
        f"{name}, {settings['-maxConSize']}",
        theirs,
        ours,
        speed,
        f"{old:.2f}",
        f"{new:.2f}",
        f"{new - old:+.2f}",
    ]


def held_out(name: str) -> list[object]:
    """The mean log probability of a language's test words, under its default grammar."""
    corpus, test, features = (data(f"learn/{name}/{f}.txt") for f in ("corpus", "test", "features"))
    grammar = maxent.learn(fsa.read_lexicon(corpus), features)
    return [name, f"{grammar.score(fsa.read_lexicon(test)).logprob.mean():.2f}"]


def defaults(folder: Path) -> Iterator[list[object]]:
    """What users type: no maximum of constraints or of length."""
    english = list(fsa.read_lexicon("cmudict"))
    few = write_lines(folder / "few", english[::13][:10_000])
    hungarian = data("lexicons/hungarian")
    runs: dict[str, list[object]] = {
        "10,000 English words": [few],
        "100,000 English words": [write_lines(folder / "many", english[:100_000])],
        "10,000 English words, `--no-tiers`": [few, "--no-tiers"],
        "Hungarian with a vowel tier": [
            *(hungarian / "LearningData.txt", "--features", hungarian / "Features.txt"),
            *("--projections", write_lines(folder / "tier", ["vowel [+syll]"])),
        ],
        "WikiPron's narrow Danish": [data("wikipron/dan_latn_narrow.tsv")],
    }
    for name, arguments in runs.items():
        yield [name, process(PHONOFSA, "learn", *arguments, "-o", folder / "model")]


@cache
def grammars(lexicon: str, features: str | None) -> list[fsa.Grammar]:
    """The default grammar of a lexicon and, unless it is small, of random nine tenths of it."""
    words, path = fsa.read_lexicon(data(lexicon)), None if features is None else data(features)
    seeds = range(DRAWS if len(words) > 1_000 else 0)
    masks = (np.random.default_rng(seed).random(len(words)) < 0.9 for seed in seeds)
    draws = [words.take(np.flatnonzero(mask).tolist()) for mask in masks]
    return [maxent.learn(draw, path) for draw in (words, *draws)]


def correlations(rated: RatedSet) -> list[str]:
    """Spearman's ρ of the default grammar with one set of ratings, and its range over the draws."""
    whole, *drawn = (
        maxent.evaluate(rated.ratings(), grammar, resamples=0).spearman[0]
        for grammar in grammars(rated.lexicon, rated.features)
    )
    return [rated.name, f"{whole:.3f}", f"{min(drawn):.2f} to {max(drawn):.2f}" if drawn else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jars", type=Path, nargs="?", help="the learner's maxent2 folder, with jar/ and extern/"
    )
    jars = parser.parse_args().jars
    header = (
        "words, constraints",
        "UCLA",
        "phonofsa",
        "times faster",
        "UCLA held out",
        "ours",
        "gain",
    )
    with TemporaryDirectory() as folder:
        if jars is not None:
            names = "quechua", "shona", "shona-vowels", "english"
            table(header, (compare(name, jars.resolve(), Path(folder)) for name in names))
        table(["`learn` on", "whole process"], defaults(Path(folder)))
    table(["no options", "held out"], map(held_out, ("quechua", "shona", "english")))
    table(["ratings", "whole lexicon", "nine tenths of it"], map(correlations, SETS))


if __name__ == "__main__":
    main()
