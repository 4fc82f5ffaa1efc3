"""Matched nonce words beside Wuggy 1.1.2, on its own English lexicons.

Wuggy must be importable, with its plugins `orthographic_english` and `phonetic_english_cmu`.
"""

import time
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np

import fsa
import maxent
from benchmarks.common import table
from maxent.evaluation.neighbours import neighbourhood_density
from maxent.evaluation.old20 import old20
from maxent.stimuli.setting import Setting

OURS, SHARED, COUNT = 1_000, 50, 10


def gaps(setting: Setting, pairs: list[tuple[str, str]]) -> list[str]:
    """The mean distances of matches from their templates, all by our model and our counts."""
    unread = setting.model.reader.attempt([word for _, word in pairs]).problems
    kept = [pair for index, pair in enumerate(pairs) if index not in unread]
    sides = [setting.read(fsa.Lexicon(side)) for side in zip(*kept, strict=True)]
    values = [
        [setting.penalties(s), neighbourhood_density(setting.lexicon, s), old20(setting.lexicon, s)]
        for s in sides
    ]
    return [f"{gap:.2f}" for gap in abs(np.array(values[0]) - values[1]).mean(axis=1)]


def compare(plugin: str) -> list[list[object]]:
    wuggy = import_module("wuggy").WuggyGenerator()
    wuggy.load(plugin)
    lines = (Path(wuggy.language_plugin_data_path) / f"{plugin}.txt").read_text("utf-8")
    words = [line.split("\t")[0] for line in lines.splitlines()]
    usable = sorted({word for word in words if word.islower() and "-" not in word})
    templates = np.random.default_rng(0).choice(usable, OURS, replace=False).tolist()

    start = time.perf_counter()
    found = wuggy.generate_classic(templates[:SHARED], COUNT, max_search_time_per_sequence=3)
    theirs = len(found) / (time.perf_counter() - start)
    start = time.perf_counter()  # ours includes reading the lexicon and fitting a model to it
    result = maxent.match(templates, COUNT, lexicon=words, seed=0).dropna()
    ours = len(result) / (time.perf_counter() - start)

    setting, served = Setting.of(None, words), {match["word"] for match in found}
    own = [pair for pair in zip(result.template, result.word, strict=True) if pair[0] in served]
    peer = [(match["word"], match["pseudoword"]) for match in found]
    return [
        [plugin, "Wuggy", f"{theirs:,.0f}", "", *gaps(setting, peer)],
        [plugin, "phonofsa", f"{ours:,.0f}", f"{ours / theirs:.0f}", *gaps(setting, own)],
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore", fsa.Notice)
    table(
        ["lexicon", "program", "words a second", "times", "penalty", "neighbours", "OLD20"],
        [row for name in ("orthographic_english", "phonetic_english_cmu") for row in compare(name)],
    )
