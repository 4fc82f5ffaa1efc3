"""What a whole text file says of its separator, and of cells that span lines."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fsa import limits
from fsa.sheets.cells import mostly
from fsa.sheets.headings import kinds_of

QUOTED = re.compile(r'"(?:[^"]|"")*+"')
"""A cell in quote marks, with any of its own doubled."""

# The commas and semicolons that separate no cells: those in a quoted cell, in a natural class,
# in a dictionary's comment, and between a word's variants, as in /a/, /b/.
_ENCLOSED = re.compile(r'"[^"]*"|/[,;] /|\[[^\]\n]*\](?:, (?=\[))?|\{[^}\n]*\}| #[ \t].*')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
EDGE_ROWS = 30
"""A header is within so many rows of the top, and totals and notes are as near to the end."""
SAMPLE_ROWS = 500
"""So many rows, from all over a longer file, show its separator and its columns' types."""


class Census:
    """What one pass over a text shows. The text comes in blocks of whole lines.

    Attributes:
        marks: Which separators, quote marks and percent signs it has.
        sample: Some hundreds of lines from all over it, or every line of a short text.
    """

    def __init__(self, text: Iterable[str], separator: str | None = None) -> None:
        self.marks: set[str] = set()
        self.sample: list[str] = []
        self._stride = 0
        first_with_mark: list[str] = []
        for block in text:
            for mark in set(f'\t;,"%{separator or ""}') - self.marks:
                if (place := block.find(mark)) >= 0:
                    self.marks.add(mark)
                    start = block.rfind("\n", 0, place) + 1
                    first_with_mark.append(block[start:].partition("\n")[0])
            self._draw(block)
        unsampled = sorted(set(first_with_mark) - set(self.sample))
        self.delimiter = separator or _separator([*unsampled, *self.sample])

    def _draw(self, block: str) -> None:
        """Add one line in `_stride` to the sample. When it is full, halve it and the rate."""
        lines = block.split("\n")
        self._stride = self._stride or 1 + len(lines) // SAMPLE_ROWS
        self.sample += [
            lines[i] for i in sorted(spread(len(lines), 1 + len(lines) // self._stride))
        ]
        if len(self.sample) > 2 * SAMPLE_ROWS:
            self.sample, self._stride = self.sample[::2], 2 * self._stride


def spread(count: int, size: int) -> Sequence[int]:
    """At most `size` places among `count`. They are random, as even steps may match a period."""
    return range(count) if count <= size else random.Random(count).sample(range(count), size)


def _separator(lines: list[str]) -> str:
    """The tab, the semicolon or the comma, whichever parts the cells of some lines."""
    filled = [line for line in lines if line.strip()]
    bare = _ENCLOSED.sub("", "\n".join(filled)).split("\n")
    having = {mark: [line for line in bare if mark in line] for mark in ";,"}
    for mark, found in having.items():
        # If most lines lack it, then before a space it is punctuation, as in `toki, toke`.
        if mostly(len(bare) - len(found), len(bare)):
            having[mark] = [line for line in found if re.search(f"{mark}(?! )", line)]
    having = {"\t": [line for line in filled if "\t" in line]} | having
    most = max(map(len, having.values()))
    common = [mark for mark, found in having.items() if mostly(len(found), most)] or ["\t"]
    if common != [";", ","]:
        return common[0]
    # One of the two is inside cells. A header has only the other, which also makes more cells.
    for mark in common:
        rows = (line.split(mark) for line in bare[:EDGE_ROWS])
        if any(sum(bool(kinds_of(name)) for name in cells) > 1 for cells in rows):
            return mark
    text = _DECIMAL_COMMA.sub("", "\n".join(bare)).replace(", ", "")
    return "," if text.count(",") > text.count(";") else ";"


def spans_lines(text: Iterable[str], delimiter: str) -> bool:
    """Whether to let a quoted cell run over several lines, in a text that has quote marks.

    Among tabs, a lone quote mark is more often text, such as SAMPA's stress. It opens a cell
    only if the lines differ in length as they stand, and the rows that it would make do not.
    """
    if delimiter != "\t":
        return True

    def blocks() -> Iterator[list[str]]:
        return (block.split("\n") for block in text)

    widths = Counter(line.count("\t") for lines in blocks() for line in lines if line.strip())
    if len(widths) == 1:
        return False
    rows = (row for lines in records(blocks(), "\t") for row in lines if "\n" in row)
    joined = {_quoted_width(row) for row in rows}
    return bool(joined) and all(width is not None and width >= max(widths) for width in joined)


def _quoted_width(row: str) -> int | None:
    """A row's tabs outside its quoted cells, or None if it has a quote mark of another kind."""
    bare = re.sub(rf"(?<![^\t]){QUOTED.pattern}(?![^\t])", "", row)
    return None if '"' in bare else bare.count("\t")


def records(blocks: Iterable[list[str]], delimiter: str) -> Iterator[list[str]]:
    """Blocks of lines, with the lines of one row joined, and empty lines to keep the numbering."""
    mark = re.escape(delimiter)
    ends_open = re.compile(
        rf'(?: *{QUOTED.pattern}{mark}|(?! *")[^{mark}]*{mark})*+ *"(?:[^"]|"")*+'
    )
    unclosed: list[str] = []
    size = 0
    for lines in blocks:
        whole = []
        for line in lines:
            odd = line.count('"') % 2  # an odd number of quote marks opens or closes a cell
            if unclosed:
                unclosed.append(line)
                size += len(line) + 1
                # Past the limit the row is handed on unclosed, for the reader of cells to refuse.
                if odd or size > limits.LINE_CHARACTERS:
                    whole += ["\n".join(unclosed)] + [""] * (len(unclosed) - 1)
                    unclosed, size = [], 0
            elif odd and ends_open.fullmatch(line):
                unclosed = [line]
            else:
                whole.append(line)
        if whole:
            yield whole
    if unclosed:
        yield ["\n".join(unclosed)]
