"""Grammars from input to output: accuracy beside Belth's PLP, Hungarian harmony, and speed.

    python -m benchmarks.mappings [textbook tiers accuracy curves hungarian speed processes]

PLP is run if the variable `PLP` names a copy of its repository (cbelth/PLP). `tiers` needs `D2L` to
name one of cbelth/Learning-Based-Tiers, and `textbook` the folder mappings/textbook of the data.
"""

from __future__ import annotations

import importlib
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pynini

import fsa
import maxent
from benchmarks import processes
from benchmarks.common import data, table
from fsa.machines import openfst

Rows = list[tuple[str, str, float]]
DEVOICING = ["*[-son,+voi] .", "Ident[voi]", "Ident[^voi]", "Max", "Dep"]
# Triggers of harmony: back, front rounded, and neutral vowels by their height and number.
_TRIGGERS = (
    "[+back]",
    "[-back,+rounded]",
    "[-back]",
    "[-back,-high]",
    "[-back,+low]",
    "[-back][-back]",
)
HARMONY = [
    *(
        f"*{trigger} {'[-back]' if trigger == '[+back]' else '[+back]'} # (tier=[-consonantal])"
        for trigger in _TRIGGERS
    ),
    "*[+back] []* [-back] # (tier=[-consonantal])",
    "*[-back,+rounded] []* [+back] # (tier=[-consonantal])",
    "Ident[back]",
]
SUFFIX_ONLY = ["Max", "Dep", "Ident[^back,rounded]", "*Map(a,{^e})", 'Ident / _ []* "_"']


def timed(call: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """A call's result, and its CPU seconds."""
    start = time.process_time()
    return call(*arguments, **options), time.process_time() - start


def median(call: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The same, for the middle one of three calls."""
    return sorted((timed(call, *arguments) for _ in range(3)), key=lambda run: run[1])[1]


def split(name: str) -> tuple[Rows, Rows]:
    """A file's pairs in a random order, with those of a fifth of the inputs held out."""
    inputs, outputs = maxent.read_pairs(data(f"mappings/{name}.txt"))
    distinct = list(dict.fromkeys(inputs))
    places = dict(zip(distinct, np.random.default_rng(0).permutation(len(distinct)), strict=True))
    rows = sorted(
        zip(inputs, outputs, outputs.weights("token"), strict=True), key=lambda row: places[row[0]]
    )
    held = sum(places[row[0]] < len(distinct) // 5 for row in rows)
    return rows[held:], rows[:held]


def shares(predicted: Sequence[str], test: Rows) -> str:
    """The share of outputs that are right: of all, and of those that change."""
    right = np.array([p == row[1] for p, row in zip(predicted, test, strict=True)])
    return f"{right.mean():.2%}, {right[[row[0] != row[1] for row in test]].mean():.2%}"


def plp(language: str, train: Rows, test: Rows) -> str:
    """PLP's shares, with its own feature table."""
    if (root := os.environ.get("PLP")) is None:
        return "not run"
    sys.path.append(f"{root}/src")
    options = {"ipa_file": f"../data/{language}/ipa.txt", "nas_vowels": language == "english"}
    learner = importlib.import_module("plp").PLP(**options, verbose=False)
    learner.train(
        [
            tuple(word if language == "german" else normalize("NFD", word) for word in row[:2])
            for row in train
        ]
    )
    return shares([normalize("NFC", str(learner(row[0]))) for row in test], test)


def held_out(
    sizes: Sequence[int | None], languages: Sequence[str] = ("german", "english")
) -> Iterator[list[object]]:
    """Grammars induced from so many pairs, or from all, and tested on the held-out fifth."""
    for language in languages:
        train, test = split(language)
        for size in sizes:
            fit, seconds = timed(maxent.fit_mappings, train[:size])
            ours = shares(fit.grammar.derive([row[0] for row in test], 1).output, test)
            print(fit.weights, file=sys.stderr)
            yield [
                language,
                len(train[:size]),
                ours,
                len(fit.weights),
                f"{seconds:.1f}",
                plp(language, train[:size], test),
            ]


def textbook() -> Iterator[list[object]]:
    """Each problem's held-out stems. The learner was developed on the odd-numbered problems."""
    figures = []
    for path in sorted(Path(os.environ["PHONOFSA_DATA"], "mappings", "textbook").glob("*.tsv")):
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
        train, test = ([row[:2] for row in rows if row[2] == part] for part in ("train", "test"))
        fit, seconds = timed(maxent.fit_mappings, train)
        figures.append((maxent.score_pairs(test, fit.grammar).right.mean(), seconds))
        yield [path.stem, f"{figures[-1][0]:.1%}", f"{seconds:.1f}", "; ".join(fit.weights)]
    for name, some in ("developed on", figures[::2]), ("others", figures[1::2]), ("all", figures):
        right, seconds = zip(*some, strict=True)
        yield [f"{name}: mean, median", f"{np.mean(right):.1%}", f"{np.median(seconds):.1f}", ""]


def tiers() -> Iterator[list[object]]:
    """Belth's method and feature tables: pairs are drawn by frequency, and the rest tested."""
    if (root := os.environ.get("D2L")) is None:
        return
    splits = range(int(os.environ.get("SPLITS", "30")))
    for name in "turkish/childes", "turkish/morpho", "finnish", "latin":
        folder = Path(root, "data", name.split("/")[0])
        lines = (folder / f"{name.split('/')[-1]}.txt").read_text("utf-8").splitlines()[1:]
        rows = [line.split()[-3:] for line in lines]
        pairs, bounds = [tuple(r[:2]) for r in rows], list(accumulate(float(r[2]) for r in rows))
        figures = []
        for seed in splits:
            chance, train = random.Random(seed), set[tuple[str, ...]]()
            while len(train) < (1_000 if "turkish" in name else round(0.8 * len(pairs))):
                train.add(chance.choices(pairs, cum_weights=bounds)[0])
            fit, seconds = timed(maxent.fit_mappings, sorted(train), None, folder / "ipa.txt")
            scored = maxent.score_pairs([pair for pair in pairs if pair not in train], fit.grammar)
            theirs = Path(root, "results", name, "D2L", f"{seed}_acc.txt").read_text("utf-8")
            figures.append((scored.right.mean(), float(theirs), seconds))
            print(name, figures[-1], fit.weights, file=sys.stderr)
        ours, reported, seconds = np.mean(figures, axis=0)
        yield [name, len(splits), f"{ours:.2%}", f"{reported:.2%}", f"{seconds:.1f}"]


def hungarian() -> Iterator[list[object]]:
    """The held-out log-likelihood of the choice between the two suffixes."""
    (train, test), features = split("hungarian"), data("mappings/hungarian-features.txt")
    inputs, outputs, counts = map(list, zip(*test, strict=True))
    owners = np.unique(inputs, return_inverse=True)[1]
    for name, constraints, never in ("written", HARMONY, SUFFIX_ONLY), ("induced", None, []):
        fit, seconds = timed(maxent.fit_mappings, train, constraints, features, never=never)
        print(fit.weights, file=sys.stderr)
        chances = fit.grammar.probability(inputs, outputs).probability.to_numpy()
        choices = chances / np.bincount(owners, chances)[owners]
        figures = (f"{np.dot(counts, np.log(p)):,.1f}" for p in (choices, chances))
        yield [name, len(fit.weights), *figures, f"{seconds:.1f}"]


def speed() -> Iterator[list[object]]:
    """A fit with given constraints, and `derive` beside composing each input in pynini."""
    path = data("mappings/german.txt")
    fit, seconds = timed(maxent.fit_mappings, path, DEVOICING, data("mappings/features.txt"))
    yield [
        "fit with given constraints, and its statistics",
        f"{seconds + timed(fit.summary)[1]:.1f} s",
    ]
    words, fst = list(maxent.read_forms(path)), fit.grammar.to_fst()
    tropical = openfst.pack(openfst.unpack(fst), "standard")
    ours, seconds = median(fit.grammar.derive, words, 1)
    yield ["`derive --best 1`", f"{seconds / len(words) * 1e6:,.1f} µs an input"]

    def composed(word: str, probability: bool) -> str:
        symbols = fst.input_symbols()
        best = pynini.shortestpath(pynini.accep(" ".join(word), token_type=symbols) @ tropical)
        if probability:
            lattice = pynini.accep(" ".join(word), token_type=symbols, arc_type="log64") @ fst
            pynini.shortestdistance(lattice, reverse=True)
        return str(best.string(symbols)).replace(" ", "")

    for name, probability in ("the best path alone", False), ("and the input's total", True):
        some = words[::20]
        theirs, slow = median(lambda: [composed(word, probability) for word in some])  # noqa: B023
        assert theirs == list(ours.output[::20])
        ratio = slow / len(some) / (seconds / len(words))
        yield [f"pynini: {name}", f"{slow / len(some) * 1e6:,.0f} µs, {ratio:.0f} times as long"]


def toy_processes() -> Iterator[list[object]]:
    """Each toy process, induced from 300 pairs and tested on 500 more."""
    for name in processes.PROCESSES:
        rows = [(*pair, 1.0) for pair in processes.pairs(name, 800, seed=14)]
        fit, seconds = timed(maxent.fit_mappings, rows[:300])
        predicted = fit.grammar.derive([row[0] for row in rows[300:]], 1).output
        yield [name, shares(predicted, rows[300:]), "; ".join(fit.weights), f"{seconds:.1f}"]


def main() -> None:
    """Print the tables that are asked for, or all."""
    accuracy = "language", "pairs", "right: all, changed", "constraints", "CPU s", "PLP"
    parts = {
        "textbook": (("problem", "right", "CPU s", "grammar"), textbook()),
        "tiers": (("data", "splits", "right", "D2L", "CPU s"), tiers()),
        "accuracy": (accuracy, held_out([None])),
        "curves": (accuracy, held_out([50, 100, 200, 1_000])),
        "hungarian": (
            ("grammar", "constraints", "of the choice", "of the output", "CPU s"),
            hungarian(),
        ),
        "speed": (("German", "CPU time"), speed()),
        "processes": (("process", "right: all, changed", "grammar", "CPU s"), toy_processes()),
    }
    with fsa.notices(lambda notice: None):
        for name in sys.argv[1:] or parts:
            table(*parts[name])


if __name__ == "__main__":
    main()
