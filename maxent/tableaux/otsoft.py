"""Writes the tableau file of OTSoft."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, located, notify, quote
from fsa.files import PathLike, write_text
from fsa.formats.tables import table_text
from maxent.fitting.choices import dense
from maxent.tableaux.tableaux import Tableaux

_LARGEST_FACTOR = 1_000


def write_otsoft(tableaux: Tableaux, path: PathLike) -> None:
    """Write the file that OTSoft, the Grammar Tool and maxent.ot read.

    Args:
        tableaux: Any without hidden structure.
        path: Name it `.txt` for OTSoft, whose violations are whole numbers: a constraint with
            fractions is multiplied up, with a notice. `.tsv` keeps them, as does `.csv`, which
            has commas in place of tabs.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> maxent.write_otsoft(maxent.read_tableaux(rows), "otsoft.txt")
        >>> maxent.read_tableaux("otsoft.txt").candidates
        ['pa', 'pat']
    """
    if tableaux.overt is not None:
        raise InputError(
            "OTSoft files have no hidden structure, and some candidate has several parses or "
            "alignments; drop that column first, or write a Praat file"
        )
    inputs = [""] * len(tableaux.candidates)
    for start, name in zip(tableaux.starts.tolist(), tableaux.inputs, strict=True):
        inputs[start] = name
    names = zip(tableaux.constraints, tableaux.abbreviations or tableaux.constraints, strict=True)
    header = [["", ""]] * 3 + list(map(list, names))
    ending, marks = Path(path).suffix.lower(), list(dense(tableaux.violations).T)
    if ending not in (".csv", ".tsv"):
        with located(str(path)):
            marks = list(map(_whole, tableaux.constraints, marks))
    body = [inputs, list(tableaux.candidates), tableaux.frequencies, *marks]
    parts = ({str(i): column for i, column in enumerate(part)} for part in (header, body))
    _, *lines = table_text(parts, "csv" if ending == ".csv" else "tsv")
    # OTSoft reads by Visual Basic's Line Input, for which a line feed alone ends no line.
    text = "".join(lines)
    write_text(path, text if ending == ".csv" else text.replace("\n", "\r\n"))


def _whole(name: str, marks: Array) -> Array:
    """A constraint's violations, times the least factor that makes them whole numbers.

    OTSoft would round them. Multiplying changes no ranking, and only divides the weight.
    """
    values = np.unique(marks)
    for factor in range(1, _LARGEST_FACTOR + 1):
        if np.allclose(values * factor, np.round(values * factor), rtol=1e-9, atol=0):
            break
    else:
        raise InputError(
            f"OTSoft's violations are whole numbers, and those of {quote(name)} are fine "
            "fractions; round them to three decimals, or name the file .tsv for other programs"
        )
    if factor > 1:
        notify(
            f"OTSoft's violations are whole numbers, so those of {quote(name)} are multiplied by "
            f"{factor}, which divides its MaxEnt weight by {factor}; a .tsv file keeps fractions"
        )
    return np.round(marks * factor)
