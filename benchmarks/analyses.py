"""Classic analyses from the constraints' names alone, each timed as a whole command."""

from pathlib import Path
from tempfile import TemporaryDirectory

import fsa
import maxent
from benchmarks.common import PHONOFSA, data, process, table, write_lines

CV_THEORY = ["Onset", "NoCoda", "Max", "Dep-V", "Dep-C"]
NASAL_STOP = ["*NC̥", "Max", "Dep", "Ident-ObsVce", "Ident-I→O[nasal]", "Uniformity"]
STRESS = [
    "WSP",
    "FootNonFin",
    "Iambic",
    "Parse",
    "FtBin",
    "WordFootLeft",
    "WordFootRight",
    "MainLeft",
    "MainRight",
    "AllFeetLeft",
    "AllFeetRight",
    "NonFinal",
]


def stress_marks(path: Path) -> tuple[int, int]:
    """How many candidates a file of Tesar and Smolensky's has, and how many are counted alike."""
    from collections import Counter
    from dataclasses import replace

    from maxent.fitting.choices import dense

    def rows(tableaux: maxent.Tableaux) -> Counter[tuple[object, ...]]:
        marks = map(tuple, dense(tableaux.violations).tolist())
        return Counter(zip(tableaux.owners.tolist(), tableaux.candidates, marks, strict=True))

    typed = maxent.read_tableaux(path, observed=False)
    counted = maxent.counted_tableaux(replace(typed.select([]), fixed=()), STRESS)
    return max(len(typed.candidates), len(counted.candidates)), (
        rows(typed) & rows(counted)
    ).total()


def main() -> None:
    rows = []
    with TemporaryDirectory() as name, fsa.notices(lambda _: None):
        grammar, words = Path(name, "grammar.txt"), Path(name, "inputs.txt")
        for title, names, inputs in [
            ("Prince and Smolensky's CV theory", CV_THEORY, ["V", "CVC"]),
            ("Pater's *NC̥", NASAL_STOP, ["ampa"]),
        ]:
            files = write_lines(words, inputs), "--constraints", write_lines(grammar, names)
            found = f"{len(maxent.typology(inputs, constraints=names))} languages"
            rows.append([title, found, process(PHONOFSA, "typology", *files, repeats=5)])
        path = data("tableaux/tesar-smolensky.OTGrammar")
        size, alike = stress_marks(path)
        count = f"from benchmarks.analyses import *; stress_marks(Path({str(path)!r}))"
        run = process(Path(PHONOFSA).with_name("python"), "-c", count, repeats=5)
        rows.append(["Tesar and Smolensky's marks", f"{alike:,} of {size:,} parses", run])
    table(["analysis", "result", "whole process"], rows)


if __name__ == "__main__":
    main()
