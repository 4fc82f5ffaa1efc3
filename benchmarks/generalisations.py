"""Whether `learn` and `fit wordlikeness` find the generalisations that textbooks state.

`generalisations.tsv` has a few pairs of nonce words for each, which are model-labelled. In a pair,
`p/b` is the good word's segment and then the bad word's, so the two are equally long.
`generalisations_aside.tsv` has other languages, on which nothing is to be tuned. There the two
words have the same segments in another order, so segment frequency cannot win a pair.
"""

import argparse
import csv
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

import fsa
import maxent
from benchmarks.common import table
from benchmarks.tiers import Pairs

FOUND = 0.8  # the share of its pairs that a model must win
MARGINS = 1e-9, 1.0  # of penalty: to win at all, and clearly, which frequency alone seldom does
MODELS: dict[str, Callable[[fsa.Lexicon], fsa.Model]] = {
    "learn": maxent.learn,
    "wordlikeness": maxent.fit_wordlikeness,
}
FILES = {"in view": "generalisations.tsv", "kept aside": "generalisations_aside.tsv"}


def generalisations(part: str = "in view") -> dict[str, dict[str, Pairs]]:
    """For each list, each generalisation's pairs."""
    found: dict[str, dict[str, Pairs]] = defaultdict(dict)
    with open(Path(__file__).with_name(FILES[part]), encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    for name, statement, pairs in rows:
        found[name][statement] = [(_side(pair, 0), _side(pair, -1)) for pair in pairs.split(",")]
    return found


def _side(pair: str, side: int) -> str:
    return " ".join(place.split("/")[side] for place in pair.split())


def shares_won(model: fsa.Model, pairs: Pairs) -> list[float]:
    """The share of pairs that the good word wins, by each of `MARGINS`."""
    good, bad = (model.score(words).penalty.to_numpy() for words in zip(*pairs, strict=True))
    return [float((bad - good > margin).mean()) for margin in MARGINS]


def main() -> None:
    parts = {name: part for part in FILES for name in generalisations(part)}
    facts = {name: generalisations(part)[name] for name, part in parts.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=MODELS, action="append", help="by default, both")
    parser.add_argument("--list", choices=facts, action="append", help="by default, all")
    parser.add_argument("--finnish", type=Path, help="ipa-dict's fi.txt, for the list `fi`")
    given = parser.parse_args()
    if "fi" in (given.list or ()) and not given.finnish:
        parser.error("the list `fi` needs --finnish")
    models = given.model or list(MODELS)
    rows: list[list[object]] = []
    found = defaultdict(list)  # for each part, a (models, margins) mask for each generalisation
    for name in given.list or [name for name in facts if name != "fi" or given.finnish]:
        if name == "fi":
            words = fsa.read_lexicon(given.finnish)
        else:
            words = maxent.load_language(name).entries
        fitted, seconds = {}, []
        for model in models:
            start = time.process_time()
            fitted[model] = MODELS[model](words)
            seconds.append(f"{time.process_time() - start:.1f} s")
        rows.append([name, f"({len(words):,} words)", *seconds])
        for statement, pairs in facts[name].items():
            shares = np.array([shares_won(fitted[model], pairs) for model in models])
            rows.append(["", statement, *(f"{won:.2f} ({clear:.2f})" for won, clear in shares)])
            found[parts[name]].append(shares >= FOUND)
    for part, masks in found.items():
        totals = (f"{n} ({clear})" for n, clear in np.sum(masks, axis=0))
        rows.append([part, f"found (clearly), of {len(masks)}", *totals])
    table(["list", "generalisation", *models], rows)


if __name__ == "__main__":
    main()
