"""The tiers that `learn` finds, judged by minimal pairs and by Quechua's nonce roots."""

import argparse
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import fsa
import maxent
from benchmarks.common import data, table
from fsa.sheets.sheet import open_sheet

Pairs = list[tuple[str, str]]  # a good word, and a bad one that differs in one segment
FRAMES = "t {} k {} l", "s {} l t {} k", "k {} r m {}", "b {} t {} n"


def harmony(backs: Sequence[str], fronts: Sequence[str], rhotic: str = "r") -> Pairs:
    """After each vowel, each vowel that agrees with it in backness, against its counterpart."""
    frames = [frame.replace("r", rhotic) for frame in FRAMES]
    return [
        (frame.format(first, good), frame.format(first, bad))
        for same, other in ((backs, fronts), (fronts, backs))
        for frame, first, (good, bad) in product(frames, same, zip(same, other, strict=True))
    ]


def one_main_stress() -> Pairs:
    """Wargamay words whose last foot has a secondary stress, against a second main one."""
    frames = (
        f"b {first}1 l {first}0 {middle}g {last}{{}} d a0"
        for first, last, middle in product("aiu", "aiu", ("", "m a2 r a0 "))
    )
    return [(frame.format(2), frame.format(1)) for frame in frames]


def share_won(grammar: fsa.Grammar, pairs: Pairs) -> float:
    """The share of pairs in which the good word has the lower penalty."""
    good, bad = (grammar.score(words).penalty.to_numpy() for words in zip(*pairs, strict=True))
    return float((good < bad - 1e-9).mean())


def quechua_area(grammar: fsa.Grammar) -> float:
    """The chance that an illegal nonce root has a higher penalty than a legal one."""
    rows = (cells for _, cells in open_sheet(data("learn/quechua/wugs.txt")).rows())
    wugs, labels = zip(*rows, strict=True)
    penalties, legal = grammar.score(wugs).penalty, np.array(labels) == "legal"
    wins = mannwhitneyu(penalties[~legal], penalties[legal]).statistic
    return float(wins / legal.sum() / (~legal).sum())


def row(name: str, path: Path, features: Path | None, pairs: Pairs | None) -> list[object]:
    """One language with the default settings, without and with the search for tiers."""
    words = fsa.read_lexicon(path)
    grammars = [maxent.learn(words, features, find_tiers=find) for find in (False, True)]
    tiers = dict.fromkeys(
        f"`{c.tier.name}`" for c in grammars[1].constraints if c.tier.name != "default"
    )
    figures = (share_won(g, pairs) if pairs else quechua_area(g) for g in grammars)
    return [name, ", ".join(tiers), *(f"{figure:.3f}" for figure in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hungarian", type=Path, help="WikiPron's hun_latn_narrow.tsv")
    parser.add_argument("--wargamay", type=Path, help="with LearningData.txt and Features.txt")
    given = parser.parse_args()
    runs = [
        ("Quechua", data("learn/quechua/corpus.txt"), data("learn/quechua/features.txt"), None),
        ("Turkish", data("lexicons/turkish-ipa.csv"), None, harmony("aɯu", "eiy", "ɾ")),
    ]
    if given.hungarian:
        runs.append(("Hungarian", given.hungarian, None, harmony("ɒou", "ɛøy")))
    if folder := given.wargamay:
        files = folder / "LearningData.txt", folder / "Features.txt"
        runs.append(("Wargamay", *files, one_main_stress()))
    table(["words", "tiers found", "without", "with"], (row(*run) for run in runs))


if __name__ == "__main__":
    main()
