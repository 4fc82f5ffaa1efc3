"""`learn` beside the UCLA command-line learner, and its speed and ratings with its defaults."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import fsa
import maxent
from benchmarks.common import PHONOFSA, data, process, table, write_lines
from benchmarks.ratings import SETS, RatedSet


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


def correlation(rated: RatedSet) -> str:
    """Spearman's ρ of the default grammar with one set of ratings."""
    features = None if rated.features is None else data(rated.features)
    grammar = maxent.learn(fsa.read_lexicon(data(rated.lexicon)), features)
    return f"{maxent.evaluate(rated.ratings(), grammar, resamples=0).spearman[0]:.3f}"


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
    table([rated.name for rated in SETS], [list(map(correlation, SETS))])


if __name__ == "__main__":
    main()
