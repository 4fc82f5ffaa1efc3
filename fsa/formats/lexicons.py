"""Knows other programs' lexicons by their signatures, and gives each as a table."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice

from fsa.files import PathLike, TextFile, shipped
from fsa.formats import cldf, lift, toolbox
from fsa.formats.dictionaries import dictionary_entry, parted
from fsa.margins import MOST
from fsa.sheets.columns import Row
from fsa.sheets.sheet import Sheet, TextSheet, open_sheet

_SIGNATURE_LINES = 200


def lexicon_sheet(
    path: PathLike | Sheet, known: Container[str], column: str | None
) -> tuple[Sheet, str]:
    """A word list's cells, and what to say of its format.

    Args:
        path: A file, a CLDF dataset, or `cmudict`.
        known: The segments that the words are expected to have.
        column: The column that the user chose, if any.
    """
    if path == "cmudict":
        file = TextFile(shipped("english/cmudict.dict"))
        return TextSheet(file, file.source, rewrite=dictionary_entry), ""
    if not isinstance(path, Sheet) and (dataset := cldf.form_table(path)):
        forms, standard = dataset
        (line, header), *rows = open_sheet(forms).rows()
        header = [standard.get(name, name) for name in header]
        return Sheet.of_rows([(line, header), *rows], str(forms)), "read as CLDF"
    sheet = open_sheet(path)
    if isinstance(sheet, TextSheet):
        first = list(islice(_lines(sheet), _SIGNATURE_LINES))
        if toolbox.is_toolbox(first):
            return _entries(
                toolbox.toolbox_rows(_lines(sheet), sheet.source), sheet, column, "Toolbox"
            )
        if lift.is_lift(first):
            return _entries(lift.lift_rows(_lines(sheet), sheet.source), sheet, column, "LIFT")
    return parted(sheet, known, column)


def _lines(sheet: TextSheet) -> Iterator[str]:
    return (line for block in sheet.text for line in block.split("\n"))


def _entries(rows: list[Row], file: Sheet, column: str | None, name: str) -> tuple[Sheet, str]:
    """A dictionary's pronunciations, or else its headwords. The two alphabets are never mixed."""
    _, *entries = rows
    pronounced = sum(bool(cells[1]) for _, cells in entries)
    verdict = column or MOST.says(pronounced, len(entries))
    if verdict is None:
        raise file.error(
            f"{pronounced:,} of the {len(entries):,} entries have a pronunciation; give "
            "`column=pronunciation` to read only those, or `column=headword` to read the headwords"
        )
    if column:
        return Sheet.of_rows(rows, file.source), f"read as {name}"
    # The fields after the headword and the pronunciation are remarks, whatever they hold.
    kept, said = (2, "pronunciations") if verdict else (1, "headwords")
    table = [(line, cells[:kept]) for line, cells in rows]
    return Sheet.of_rows(table, file.source), f"read as {name}, by its {said}"
