"""Exported grammars in the UCLA command-line learner: its scores beside ours."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import fsa
import maxent
from benchmarks.common import data, process, random_words, table, write_lines

IPA = fsa.Inventory.of(
    {
        "t͡ʃ": "-Syllabic -voice -nasal +LABIAL",
        "kʷ'": "-Syllabic -voice -nasal -LABIAL",
        "ᵐb": "-Syllabic +voice -nasal +LABIAL",
        "ŋ": "-Syllabic +voice +nasal",
        "ɲ": "-Syllabic +voice +nasal",
        "aː": "+Syllabic +voice -nasal -high",
        "ɨ̃": "+Syllabic +voice +nasal +high",
    }
)
WEIGHTS = {
    "*[]": 1.5,
    "*[^+nasal][-word_boundary]": 0.25,
    "*[+VOICE -syllabic]#": 1234.5,
    "*[0high][0high]": -0.5,
    "*# ŋ": 3e-7,
    "*{t͡ʃ,aː} ɲ": 2.0,
    "*[+high][-high] (tier=[+syllabic])": 1.0,
    "*[+labial][] (tier=[^+nasal])": 0.5,
    "*[-voice]": 0.125,
}


def grammars() -> Iterator[tuple[str, fsa.Grammar]]:
    yield "IPA, complements, sets, tiers", fsa.Grammar.compile(IPA, WEIGHTS, max_length=9)
    more = WEIGHTS | {"*{#,ᵐb}{#,aː}": 0.75, "*[-voice,-nasal]": 0.375}
    yield "the same, with a repeat and # in a set", fsa.Grammar.compile(IPA, more, max_length=9)
    for name in "quechua", "shona-vowels":
        words, features = (data(f"learn/{name}/{file}.txt") for file in ("corpus", "features"))
        inventory = fsa.read_features(features)
        tiers = fsa.read_projections(data(f"learn/{name}/projections.txt"), inventory)
        short = [word for word in fsa.read_lexicon(words) if word.count(" ") < 9]
        options: dict[str, Any] = {
            "tiers": tiers,
            "complements": True,
            "max_constraints": 25,
            "max_length": 9,
        }
        yield f"{name}, with complements", maxent.learn(short, inventory, **options)


def compare(name: str, grammar: fsa.Grammar, jars: Path, folder: Path) -> list[object]:
    """Both programs on random strings of the grammar's symbols."""
    symbols = grammar.encoding.symbols
    words = random_words(symbols.segments, 500)
    fsa.export_grammar(grammar, folder, "ucla-cli")
    write_lines(folder / "words.txt", words)
    path = f"{jars}/jar/*:{jars}/extern/*"
    process("java", "-cp", path, "edu.jhu.maxent.Maxent", "params.txt", folder=folder)
    with (folder / "tableau.txt").open(encoding="utf-8") as stream:
        _, *rows = csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
    theirs = np.array([[cell.replace(",", "") for cell in row[1:-1]] for row in rows], float)
    plain = fsa.Grammar.compile(symbols, grammar.constraints, grammar.weights)
    ours = plain.score([row[0] for row in rows], violations=True).iloc[:, 1:].to_numpy(float)
    penalty = abs(ours[:, 0] + theirs[:, 0]).max()
    same = np.array_equal(ours[:, 2:], theirs[:, 2:]) if ours.shape == theirs.shape else "split"
    return [name, grammar.parameters, theirs.shape[1] - 2, same, f"{penalty:.4f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", type=Path, help="the learner's maxent2 folder")
    jars = parser.parse_args().jars.resolve()
    with TemporaryDirectory() as folder:
        table(
            ["grammar", "constraints", "lines", "same violations", "largest error in penalty"],
            (compare(*named, jars, Path(folder)) for named in grammars()),
        )


if __name__ == "__main__":
    main()
