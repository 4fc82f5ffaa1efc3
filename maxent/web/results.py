"""What a drawing is made of, and how it is recorded in its job's folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fsa.files import replacing
from fsa.formats.tables import records, rounded
from fsa.tables import Columns
from maxent.web.workspace import write_record

SHOWN_ROWS = 200
_RECORDED = "title", "caption", "grouped", "beneath", "rows", "kinds"


@dataclass(frozen=True)
class Highlights:
    """Which segments of some words to mark.

    Attributes:
        violations: The rows of `fsa.locate_violations`, under the table's row that each explains.
        shades: The costs from which segments are marked faintly, clearly and strongly.
    """

    violations: dict[int, list[dict[str, Any]]]
    shades: tuple[int, int, int]


@dataclass(frozen=True)
class ResultTable:
    """A table, of which the page shows the first rows and a download has all.

    Attributes:
        title: Its heading.
        columns: Its cells.
        caption: How to read it.
        grouped: Whether rows with the same first cell belong together.
        beneath: Columns of long text, which are set in small type under their rows.
        marks: The offending segments of the words in its first column.
        shown: Its first rows as the page has them, if that is not as a download does.
    """

    title: str
    columns: Columns
    caption: str = ""
    grouped: bool = False
    beneath: tuple[str, ...] = ()
    marks: Highlights | None = None
    shown: Columns | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def rows(self) -> list[dict[str, str]]:
        """The rows to show, as text."""
        columns = (self.shown or self.columns).items()
        return records({name: _texts(cells[:SHOWN_ROWS]) for name, cells in columns})

    @property
    def kinds(self) -> dict[str, str]:
        """The columns that say something, each set as a `number`, a feature's `sign` or `text`."""
        kinds = {}
        for name, cells in (self.shown or self.columns).items():
            shown = set(_texts(cells[:SHOWN_ROWS]))
            if name in self.beneath or shown <= {""} or (name == "tier" and len(set(cells)) == 1):
                continue
            if np.asarray(cells[:SHOWN_ROWS]).dtype.kind in "iuf":
                kinds[name] = "number"
            else:
                kinds[name] = "sign" if shown <= {"+", "-", "0"} else "text"
        return kinds


def _texts(cells: Sequence[Any]) -> list[str]:
    """A column for people to read. One of whole numbers has no decimals."""
    numbers = np.asarray(cells)
    if numbers.dtype.kind == "f" and (np.nan_to_num(numbers) % 1 == 0).all():
        return [rounded(number).removesuffix(".000") for number in numbers]
    return list(map(rounded, cells))


@dataclass(frozen=True)
class Result:
    """All that a job has to show.

    Attributes:
        tables: The first is the one that the equivalent command prints.
        summary: A line above them.
        plot: A picture, as SVG.
        tableaux: Typeset tableaux, as the library's HTML, in which the user's text is escaped.
        downloads: Further files, under their names.
        samples: Words to try the model that it made with.
        features: The feature table that it used, as text to edit.
    """

    tables: list[ResultTable]
    summary: str = ""
    plot: bytes = b""
    tableaux: str = ""
    downloads: dict[str, bytes] = field(default_factory=dict)
    samples: Sequence[str] = ()
    features: str = ""


def store(result: Result, folder: Path) -> None:
    """Record what the page shows, each whole table, and the downloads."""
    (downloads := folder / "downloads").mkdir()
    files = {downloads / name: data for name, data in result.downloads.items()}
    for path, data in (files | ({folder / "plot.svg": result.plot} if result.plot else {})).items():
        with replacing(path) as stream:
            stream.write(data)
    tables = []
    for number, table in enumerate(result.tables):
        write_record(folder / f"table-{number}.json", table.columns)
        said = {name: getattr(table, name) for name in _RECORDED}
        tables.append(said | {"size": len(table), "marks": table.marks and asdict(table.marks)})
    record = {name: getattr(result, name) for name in ("summary", "tableaux", "features")}
    record |= {"tables": tables, "has_plot": bool(result.plot), "samples": [*result.samples]}
    write_record(folder / "result.json", record | {"downloads": [*result.downloads]})
