"""`fit_tableaux` beside maxent.ot, which must be installed in R; and a million candidates."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import maxent
from benchmarks.common import PHONOFSA, data, process, seconds, table, write_tableaux

_R = """
library(maxent.ot)
time <- system.time(fit <- optimize_weights(otsoft_tableaux_to_df(commandArgs(TRUE)[1])))
cat(time[["elapsed"]], fit$weights)
"""


def main() -> None:
    path = data("tableaux/sample_hu_wug.txt")
    printed = subprocess.run(
        ["Rscript", "-e", ";".join(_R.strip().splitlines()), path],
        capture_output=True,
        text=True,
        check=True,
    )
    theirs, *weights = map(float, printed.stdout.split())
    gap = np.abs(maxent.fit_tableaux(path).fit.weights - weights).max()
    ours = seconds(maxent.fit_tableaux, path, repeats=21)
    table(
        ["maxent.ot", "phonofsa", "times faster", "largest difference in weight"],
        [[f"{theirs:.2f} s", f"{ours:.4f} s", f"{theirs / ours:.0f}", f"{gap:.4f}"]],
    )
    with TemporaryDirectory() as folder:
        large = write_tableaux(Path(folder) / "large.txt", 1_000_000)
        whole = process(PHONOFSA, "fit", "tableaux", large)
        alone = seconds(maxent.fit_tableaux, maxent.read_tableaux(large), repeats=1)
        table(
            ["candidates × constraints", "the fit", "whole process"],
            [["1,000,000 × 100", f"{alone:.1f} s", whole]],
        )


if __name__ == "__main__":
    main()
