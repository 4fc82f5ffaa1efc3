"""The tiers that `--find-tiers` discovers, and how they separate Quechua's legal nonce roots."""

import numpy as np
from scipy.stats import mannwhitneyu

import fsa
import maxent
from benchmarks.common import data, table
from fsa.formats.sheets import Sheet


def row(name: str, find_tiers: bool) -> list[object]:
    """One language with the default settings."""
    words = fsa.read_lexicon(data(f"learn/{name}/corpus.txt"))
    grammar = maxent.learn(words, data(f"learn/{name}/features.txt"), find_tiers=find_tiers)
    tiers = {f"`{c.tier.name}`" for c in grammar.constraints if c.tier.name != "default"}
    area = ""
    if name == "quechua":
        rows = (cells for _, cells in Sheet(data("learn/quechua/wugs.txt")).rows())
        wugs, labels = zip(*rows, strict=True)
        penalties, legal = grammar.score(wugs).penalty, np.array(labels) == "legal"
        wins = mannwhitneyu(penalties[~legal], penalties[legal]).statistic
        area = f"{wins / legal.sum() / (~legal).sum():.3f}"
    return [name, ", ".join(sorted(tiers)) or "not sought", grammar.parameters, area]


def main() -> None:
    runs = ("quechua", False), ("quechua", True), ("shona", True)
    table(["words", "tiers found", "constraints", "AUC"], (row(*run) for run in runs))


if __name__ == "__main__":
    main()
