"""Typologies, hidden structure and noisy grammars; beside Praat if praat-parselmouth is there."""

import csv
import json
import subprocess
import sys
import time
import timeit
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import fsa
import maxent
from benchmarks.common import data, table

_TRIALS = 1_000_000


_PRAAT = """
import json, sys, time, parselmouth
grammar, start = parselmouth.read(sys.argv[1]), time.process_time()
counts = parselmouth.praat.call(grammar, *json.loads(sys.argv[2]))
taken = time.process_time() - start
print(taken, *parselmouth.praat.call(counts, "To Matrix").values[:, 0])
"""


def _praat(path: Path, *command: Any) -> tuple[float, Any]:
    """The CPU time and the counts of a command. Praat can crash, so it has its own process."""
    launch = [sys.executable, "-c", _PRAAT, str(path), json.dumps(command)]
    taken, *counts = map(float, subprocess.check_output(launch, text=True).split())
    return taken, np.array(counts)


def _cpu(call: Any, *arguments: Any, repeats: int) -> float:
    return float(
        np.median(
            timeit.repeat(
                lambda: call(*arguments), timer=time.process_time, repeat=repeats, number=1
            )
        )
    )


def typologies() -> None:
    """Reading is included."""
    gordon, rows = data("tableaux/gordon-2002.txt"), []
    arguments: Any
    for name, path, arguments, repeats in [
        ("Ilokano", data("tableaux/IlokanoHiatusResolution.txt"), (), 21),
        ("Gordon", gordon, (), 5),
        ("Gordon, with an `AlignX2` last", gordon, ("ot", (), ["AlignX2L", "AlignX2R"]), 5),
        ("Gordon, under weighting", gordon, ("hg",), 1),
    ]:
        taken = _cpu(maxent.typology, path, *arguments, repeats=repeats)
        rows.append([name, len(maxent.typology(path, *arguments)), f"{taken:.4f} s"])
    table(["typology", "languages", "CPU time in process"], rows)


def typology_beside_praat(folder: Path) -> None:
    """Praat's "Measure typology" counts each candidate's wins under all rankings."""
    path, grammar = data("tableaux/IlokanoHiatusResolution.txt"), folder / "ilokano.OTGrammar"
    maxent.write_praat(tableaux := maxent.read_tableaux(path), grammar)
    try:
        theirs, counts = _praat(grammar, "Measure typology")
    except subprocess.CalledProcessError as error:
        print(f"Praat's Measure typology crashed, with status {error.returncode}.\n")
        return
    ours = _cpu(maxent.typology, path, repeats=21)
    entries = maxent.typology(path).entries
    wins = [
        sum(entry.rankings for entry in entries if entry.winners[owner] == candidate)
        for owner, candidate in zip(tableaux.owners, tableaux.candidates, strict=True)
    ]
    first = tableaux.owners == 0
    gap = abs(counts / counts[first].sum() - wins / np.sum(wins, where=first)).max()
    table(
        ["Praat", "phonofsa", "times faster", "largest difference in a candidate's share"],
        [[f"{theirs:.2f} s", f"{ours:.4f} s", f"{theirs / ours:.0f}", f"{gap:.4f}"]],
    )


def noise_beside_praat(folder: Path) -> None:
    """Fitted grammars' probabilities, and Praat's simulation of the same grammars."""
    ilokano, random = (
        maxent.read_tableaux(data("tableaux/IlokanoHiatusResolution.txt")),
        np.random.default_rng(0),
    )
    varied = ilokano.observing(random.integers(1, 20, len(ilokano.candidates)).astype(float))
    russian = data("tableaux/russian_preps_linzen_et_al_2013_grammar.txt")
    rows, grammar = [], folder / "fitted.OTGrammar"
    for name, tableaux in ("Russian", russian), ("Ilokano, with random frequencies", varied):
        for framework in "noisy-hg", "stochastic-ot":
            fit = maxent.fit_tableaux(tableaux, framework=framework)
            maxent.write_praat(fit.tableaux, grammar, fit.weights, framework)
            shares = _praat(grammar, "To output Distributions", _TRIALS, 2)[1] / _TRIALS
            rows.append([name, framework, f"{abs(fit.predict().predicted - shares).max():.4f}"])
    table(["tableaux", "framework", "largest difference from Praat"], rows)


def tesar_and_smolensky() -> None:
    """A language is learned if each of its forms gets a probability over 0.9."""
    start, languages = time.process_time(), defaultdict(list)
    tableaux = maxent.read_tableaux(data("tableaux/tesar-smolensky-1.csv"))
    with data("tableaux/tesar-smolensky-languages.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            languages[row["language"]].append(row)
    learned = 0
    for rows in languages.values():
        responses = {name: [row[name] for row in rows] for name in ("UR", "SR", "p")}
        fitted = maxent.fit_tableaux(
            maxent.read_tableaux(tableaux, frequencies=responses)
        ).predict()
        learned += (fitted.predicted[fitted.frequency > 0] > 0.9).all()
    taken = f"{time.process_time() - start:.0f} s"
    table(["languages", "learned", "CPU time, with reading"], [[len(languages), learned, taken]])


def main() -> None:
    with fsa.notices(lambda notice: None), TemporaryDirectory() as folder:
        typologies()
        if find_spec("parselmouth"):
            typology_beside_praat(Path(folder))
            noise_beside_praat(Path(folder))
        tesar_and_smolensky()


if __name__ == "__main__":
    main()
