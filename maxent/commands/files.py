"""Writes the files that options name. Each appears only when it is whole."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain, count, dropwhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import maxent
from fsa.errors import InputError
from fsa.tables import NOTES, Columns

if TYPE_CHECKING:
    from maxent.tableaux.tableaux import Tableaux


def suffix(path: str | None) -> str:
    """What a file's name ends in, such as `csv`."""
    return Path(path or "").suffix[1:].lower()


def write_text(pieces: Iterable[str], path: str) -> None:
    """Write text as UTF-8."""
    from fsa.files import replacing

    with replacing(path) as stream:
        stream.writelines(piece.encode(errors="replace") for piece in pieces)


def save_table(parts: Iterable[Columns], path: str, format: Any = None) -> None:
    """Write a table in this format, or else as the file's name ends."""
    from fsa.formats.tables import table_text, write_workbook

    if suffix(path) == "xlsx":
        write_workbook({"results": parts}, path)
    else:
        named: Any = suffix(path) if suffix(path) in ("csv", "json") else "tsv"
        write_text(table_text(parts, format or named), path)


def with_same_columns(parts: Iterable[Columns]) -> Iterator[Columns]:
    """A table's parts, which wait in a temporary file to get any column of notes that one has."""
    import pickle
    from tempfile import TemporaryFile

    from fsa.files import explaining

    later = iter(parts)
    first, second = next(later), next(later, None)
    if second is None:
        yield first
        return
    with explaining("a temporary file", "write"), TemporaryFile() as spool:
        names, size, pickler = set[str](), 0, pickle.Pickler(spool, pickle.HIGHEST_PROTOCOL)
        pickler.fast = True  # or it would keep every word, in case that came again
        for size, part in enumerate(chain([first, second], later), 1):  # noqa: B007
            names.update(part)
            pickler.dump(part)
        spool.seek(0)
        # The notes are those after the last of the other columns.
        names -= {*dropwhile(NOTES.__contains__, reversed(first))}
        for part in (pickle.load(spool) for _ in range(size)):
            blank = [""] * len(next(iter(part.values())))
            notes = {name: part.pop(name, blank) for name in NOTES if name in names}
            yield part | notes


def write_typeset(path: str, tableaux: Tableaux, **shown: Any) -> None:
    """Write tableaux as HTML or LaTeX, as the file's name ends."""
    as_text = maxent.tableaux_html if suffix(path) == "html" else maxent.tableaux_latex
    write_text([as_text(tableaux, **shown)], path)


def check_otsoft(path: str | None) -> None:
    """Refuse a name that would pass OTSoft's text off as a workbook."""
    if suffix(path) == "xlsx":
        raise InputError("OTSoft's file is written as text; name it .txt", path)


def beside_existing(output: str) -> str:
    """The name itself if it is free, or else a free one beside it, for an unfinished result."""
    path = Path(output)
    names = (path.with_stem(f"{path.stem}.partial{number or ''}") for number in count())
    return str(next(name for name in names if not name.exists())) if path.is_file() else output


def refuse_same(output: str | Path, other: str, written: bool = False) -> None:
    """Refuse an output that is one of the command's inputs, or another of its outputs."""
    if other == "-" and not written:
        same = _is_standard_input(output)
    elif os.path.isfile(other) and os.path.exists(output):
        same = os.path.samefile(output, other)
    else:
        same = written and Path(output).resolve() == Path(other).resolve()
    if same:
        role = "another output" if written else "an input"
        raise InputError(f"this is also {role} of the command; choose another name", str(output))


def _is_standard_input(path: str | Path) -> bool:
    """Whether the shell has given this file as standard input."""
    try:
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(0))
    except OSError:  # it is closed
        return False
