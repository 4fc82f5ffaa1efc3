"""The two places that do not use `Lattice`, each beside the lattice that it stands in for."""

from collections.abc import Iterator

import numpy as np

import fsa
import maxent
from benchmarks.common import seconds, table
from fsa.division.best import BestDivisions, division_lattice
from fsa.machines.readings import LazyProduct
from fsa.segments.segment import without_stress


def rows() -> Iterator[tuple[str, float, float]]:
    """Each job's seconds on the lattice and without it, for the words of the CMU dictionary."""
    lexicon = fsa.read_lexicon("cmudict")
    opened = list(map(without_stress, lexicon))
    for name, model in ("bigram", maxent.fit_ngram(lexicon)), ("English", maxent.load_model()):
        product, words = LazyProduct.of(model.machines), model.encoding.encode(opened)
        arguments = product, words, model.encoding.readings
        jobs = LazyProduct.total_by_lattice, LazyProduct.total
        general, fused = (seconds(job, *arguments, repeats=5) for job in jobs)
        yield f"sum over open stress, {name}", general, fused

    divider = maxent.load_model("divisions")
    divisions = divider.candidates(divider.read(lexicon).segments)
    logs = divider.log_probabilities(divisions)

    def on_lattice() -> None:
        lattice = division_lattice(divisions)
        weights = np.append(-logs, 0)[lattice.labels]
        lattice.best(weights).sums(weights)

    by_junction = seconds(BestDivisions.of, divisions, logs, 1, repeats=5)
    yield "best division", seconds(on_lattice, repeats=5), by_junction


if __name__ == "__main__":
    with fsa.notices(lambda notice: None):
        table(
            ["job", "on the lattice", "as it is done", "times as fast"],
            (
                [name, f"{a * 1e3:.0f} ms", f"{b * 1e3:.0f} ms", f"{a / b:.1f}"]
                for name, a, b in rows()
            ),
        )
