"""Scoring a million words, beside string-by-string pynini composition."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pynini

import fsa
import maxent
from benchmarks.common import PHONOFSA, data, process, random_words, seconds, table, write_lines

COUNT = 1_000_000


def compose_each(fst: pynini.Fst, words: list[str]) -> list[float]:
    """The baseline: the full product is sorted once, and each word is composed with it."""
    symbols = fst.input_symbols()
    machine = fst.copy().set_input_symbols(None).set_output_symbols(None)
    lattices = (
        pynini.accep(word, arc_type="log64", token_type=symbols) @ machine for word in words
    )
    return [float(pynini.shortestdistance(path, reverse=True)[path.start()]) for path in lattices]


def main() -> None:
    files = data("ucla-gui/grammar.txt"), data("ucla-gui/Features.txt")
    grammar, lexicon = fsa.read_grammar(*files), fsa.read_lexicon("cmudict")
    words = random_words(grammar.inventory.segments, COUNT)
    baseline = seconds(compose_each, grammar.to_fst(), words, repeats=1)
    models = {
        "150 constraints": grammar,
        "default English model": maxent.load_model(),
        "feature PDFA": maxent.fit_pdfa(lexicon),
        "feature PDFA with syllables": maxent.fit_pdfa(lexicon, syllables=True),
        "5-gram": maxent.fit_ngram(lexicon, order=5),
    }
    times = {"150 constraints, composed string by string": baseline}
    times |= {name: seconds(model.score, words) for name, model in models.items()}
    table(
        ["model", "seconds", "words a second", "times the baseline"],
        (
            [name, f"{t:.2f}", f"{COUNT / t:,.0f}", f"{baseline / t:.0f}"]
            for name, t in times.items()
        ),
    )
    with TemporaryDirectory() as folder:
        command = PHONOFSA, "score", "--grammar", files[0], "--features", files[1], "--file"
        lists = {"1": words[:1], "1,000,000": words, "4,000,000": words * 4}
        paths = {size: write_lines(Path(folder) / size, lines) for size, lines in lists.items()}
        table(
            ["words", "`score --file`"],
            ([size, process(*command, path, repeats=3)] for size, path in paths.items()),
        )


if __name__ == "__main__":
    main()
