"""Praat's OTGrammar and PairDistribution files, as text or binary."""

from __future__ import annotations

import math
import os
import re
import struct
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from fsa.arrays import numbered, offsets
from fsa.errors import InputError, notify, quote
from fsa.files import PathLike, explaining, write_text
from fsa.formats.tables import quoted
from fsa.mappings.forms import EMPTY
from fsa.sheets.columns import RowBlock
from fsa.sheets.sheet import Sheet, TextSheet
from maxent.fitting.choices import dense
from maxent.tableaux.tableaux import Tableaux, Weights

_START = re.compile(r'\s*(File type = )?"ooTextFile')
_BINARY = b"ooBinaryFile"
_UTF16_FOLLOWS = 0xFFFF  # in place of a text's length
_SAVE_AGAIN = 'open it in Praat and choose "Save as text file"'
_HEADER = re.compile(r'\s*.*\n\s*(?:Object class *= *)?"?([A-Za-z]+)(?: (\d+))?"?')
# Praat reads texts in quote marks, and words that begin as numbers do. All else is comment.
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|([-+\d]\S*)|![^\n]*|\S+')
_ARROW = re.compile(r"\s*(?:\\->|→)\s*")  # between an overt form and its hidden structure
_STRATEGIES = {
    "ot": "OptimalityTheory",
    "stochastic-ot": "OptimalityTheory",
    "hg": "HarmonicGrammar",
    "noisy-hg": "HarmonicGrammar",
    "maxent": "MaximumEntropy",
}


class PraatFile(ABC):
    """The texts and numbers of a Praat file, to be taken in order.

    A `code` says how a binary file holds a number, in the notation of `struct`.
    """

    source: str
    kind: str
    version: int
    line: int  # a binary file has no lines, and counts its texts

    def error(self, message: str) -> InputError:
        """An error at the place reached."""
        return InputError(message, self.source, self.line)

    @abstractmethod
    def next_text(self, what: str) -> str:
        """The next text, as the file has it."""

    @abstractmethod
    def next_number(self, what: str, code: str) -> tuple[float, str]:
        """The next number, and how it is written."""

    @abstractmethod
    def pass_over_binary(self, what: str, code: str) -> None:
        """Leave numbers that only a binary file has."""

    @abstractmethod
    def pass_over_numbers(self) -> None:
        """Leave any further numbers on this line, where Jarosz's files number their morphemes."""

    @abstractmethod
    def end(self) -> None:
        """Refuse anything more, which a count that is too small would leave unread."""

    def text(self, what: str) -> str:
        """The next text, on one line."""
        return " ".join(self.next_text(what).split())

    def form(self, what: str) -> str:
        """The next input or output, which may be empty."""
        return self.text(what) or EMPTY

    def number(self, what: str, least: float = -np.inf, code: str = "d") -> float:
        """The next number."""
        value, word = self.next_number(what, code)
        if not (least <= value and math.isfinite(value)):
            raise self.error(f"{quote(word)} cannot be {what}; correct it")
        return value

    def count(self, what: str, least: int = 1) -> range:
        """As many turns as the next number says."""
        return range(int(self.number(f"the number of {what}", least, "i")))

    def _check_kind(self) -> None:
        if self.kind not in ("OTGrammar", "PairDistribution"):
            raise self.error(f"this is a Praat {self.kind}; give an OTGrammar or PairDistribution")


class _PraatText(PraatFile):
    """Either of the text formats."""

    def __init__(self, text: str, source: str) -> None:
        self.source, self.line = source, 1
        if not (header := _HEADER.match(text := unicodedata.normalize("NFC", text))):
            raise self.error('the second line must be `Object class = "OTGrammar 2"` or the like')
        self.kind, self.version = header[1], int(header[2] or 0)
        self._tokens = self._scan(text, header.end())
        self._ahead: list[re.Match[str]] = []
        self._check_kind()

    def _scan(self, text: str, start: int) -> Iterator[re.Match[str]]:
        place = 0
        for token in _TOKEN.finditer(text, start):
            if token.lastindex:
                self.line += text.count("\n", place, token.start())
                place = token.start()
                yield token

    def _token(self) -> re.Match[str] | None:
        return self._ahead.pop() if self._ahead else next(self._tokens, None)

    def _next(self, group: int, what: str) -> str:
        token = self._token()
        if token is None or token.lastindex != group:
            found = "the end of the file" if token is None else quote(token[0])
            raise self.error(f"expected {what}, but found {found}; check the counts above this")
        return token[group]

    def next_text(self, what: str) -> str:
        return self._next(1, what).replace('""', '"')

    def next_number(self, what: str, code: str) -> tuple[float, str]:
        word = self._next(2, what)
        try:
            return _real(word), word
        except (ValueError, ZeroDivisionError):
            return np.nan, word

    def pass_over_binary(self, what: str, code: str) -> None:
        pass

    def pass_over_numbers(self) -> None:
        line = self.line
        for token in self._tokens:
            if token.lastindex == 1 or self.line > line:
                self._ahead = [token]
                return

    def end(self) -> None:
        if token := self._token():
            raise self.error(f"{quote(token[0])} is past the end; check the counts above this")


def _real(word: str) -> float:
    """A number as Praat reads one, which may be a fraction or a percentage."""
    above, slash, below = word.partition("/")
    if slash:
        return _real(above) / _real(below)
    return float(word[:-1]) / 100 if word.endswith("%") else float(word)


class _BinaryFile(PraatFile):
    """What "Save as binary file" writes: the same fields, big-endian, with nothing between."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source, self.line, self._data, self._place = source, 0, data, 0
        (name,) = self._unpack("its class", f"{self._unpack('its class', 'B')[0]}s")
        self.kind, _, version = name.decode("latin-1").partition(" ")
        self.version = int(version) if version.isdecimal() else 0
        self._check_kind()

    def error(self, message: str) -> InputError:
        return InputError(message, self.source)

    def _unpack(self, what: str, code: str) -> tuple[Any, ...]:
        start, self._place = self._place, self._place + struct.calcsize(f">{code}")
        if self._place > len(self._data):
            raise self.error(f"the file ends before {what}; {_SAVE_AGAIN}")
        return struct.unpack_from(f">{code}", self._data, start)

    def next_text(self, what: str) -> str:
        self.line += 1
        (size,) = self._unpack(what, "H")
        if size != _UTF16_FOLLOWS:
            return str(self._unpack(what, f"{size}s")[0], "latin-1")
        # Text that is not ASCII is UTF-16, and its length counts a surrogate pair once.
        units = b""
        for _ in range(self._unpack(what, "H")[0]):
            units += self._unpack(what, "2s")[0]
            if 0xD8 <= units[-2] <= 0xDB:
                units += self._unpack(what, "2s")[0]
        return unicodedata.normalize("NFC", units.decode("utf-16-be", "replace"))

    def next_number(self, what: str, code: str) -> tuple[float, str]:
        (value,) = self._unpack(what, code)
        return float(value), str(value)

    def pass_over_binary(self, what: str, code: str) -> None:
        self._unpack(what, code)

    def pass_over_numbers(self) -> None:
        pass

    def end(self) -> None:
        if self._place < len(self._data):
            raise self.error(f"the file goes on past the {self.kind}'s end; {_SAVE_AGAIN}")


def open_binary(path: PathLike) -> PraatFile | None:
    """The file's contents, if it is a binary one of Praat's. A pipe is left unread."""
    if os.fspath(path) == "-" or not os.path.isfile(path):
        return None
    with explaining(path, "read"), open(path, "rb") as file:
        return _BinaryFile(file.read(), str(path)) if file.read(len(_BINARY)) == _BINARY else None


def open_praat(sheet: Sheet) -> PraatFile | None:
    """The file's contents, if it is a text file of Praat's."""
    if not isinstance(sheet, TextSheet) or not _START.match(next(iter(sheet.text), "")):
        return None
    return _PraatText("\n".join(sheet.text), sheet.source)


def pair_rows(file: PraatFile) -> RowBlock:
    """A PairDistribution as a table with a header."""
    lines, rows = [1], [("Input", "Output", "Frequency")]
    for _ in file.count("pairs"):
        rows.append((file.form("an input"), file.form("an output"), str(file.number("a weight"))))
        lines.append(file.line)
        file.pass_over_numbers()
    file.end()
    return RowBlock(lines, list(map(list, zip(*rows, strict=True))))


def grammar_tableaux(file: PraatFile) -> Tableaux:
    """An OTGrammar's tableaux, with no frequencies. Candidates that sound alike are parses."""
    if file.version >= 1:
        file.pass_over_binary("the decision strategy", "b")
    if file.version >= 2:
        file.number("the leak")
    names: list[str] = []
    for _ in file.count("constraints"):
        name = re.sub(r"\\s\{(.*?)\}", r"\1", file.text("a constraint's name"))  # small capitals
        if name in names:
            raise file.error(f"the name {quote(name)} is used twice; give each constraint its own")
        names.append(name)
        file.number("a ranking")
        file.number("a disharmony")
        if file.version >= 2:
            file.number("a plasticity")
    file.pass_over_binary("the constraints' order", f"{len(names)}i")

    def constraint() -> str:
        if (number := int(file.number("a constraint's number", 1, "i"))) > len(names):
            raise file.error(f"there is no constraint {number}; correct the fixed ranking")
        return names[number - 1]

    fixed = [(constraint(), constraint()) for _ in file.count("fixed rankings", 0)]
    inputs, sizes, forms, lines, marks = [], [], [], [], []
    for _ in file.count("tableaux"):
        inputs.append(file.form("an input"))
        sizes.append(len(candidates := file.count("candidates")))
        for _ in candidates:
            overt, *parse = _ARROW.split(file.text("a candidate"), 1)
            forms.append((overt or EMPTY, "".join(parse)))
            lines.append(file.line)
            file.pass_over_binary("the number of constraints", "i")
            marks.append([file.number("a number of violations", code="h") for _ in names])
    file.end()

    owners = np.repeat(np.arange(len(sizes)), sizes)
    heard = numbered(np.array([f"{t} {form[0]}" for t, form in zip(owners, forms, strict=True)]))[0]
    order = np.argsort(heard, kind="stable")
    outputs, parses = (list(column) for column in zip(*(forms[row] for row in order), strict=True))
    hidden = any(parses) or heard.max() + 1 < len(heard)
    return Tableaux(
        constraints=names,
        inputs=inputs,
        starts=offsets(np.array(sizes))[:-1],
        candidates=outputs,
        frequencies=np.zeros(len(order)),
        violations=np.array(marks)[order],
        hidden=parses if hidden else None,
        overt=offsets(np.bincount(heard))[:-1] if hidden else None,
        source=file.source,
        lines=np.array(lines)[order],
        fixed=fixed,
    )


def write_praat(
    tableaux: Tableaux, path: PathLike, weights: Weights | None = None, framework: str = "ot"
) -> None:
    """Write an OTGrammar, which Praat opens with "Read from file".

    Args:
        tableaux: Their violations must be whole numbers.
        path: The file.
        weights: The weights or ranking values. By default each is 100.
        framework: `"ot"`, `"hg"`, `"maxent"`, `"stochastic-ot"` or `"noisy-hg"`, which sets the
            decision strategy.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> maxent.write_praat(maxent.read_tableaux(rows), "coda.OTGrammar", {"NoCoda": 2}, "hg")
        >>> maxent.read_tableaux("coda.OTGrammar").candidates
        ['pa', 'pat']
    """
    marks, names = dense(tableaux.violations), tableaux.constraints
    if framework not in _STRATEGIES:
        raise InputError(f"Praat has no {quote(framework)}; use one of {', '.join(_STRATEGIES)}")
    if (marks % 1).any() or abs(marks).max(initial=0) >= 2**15:
        raise InputError(
            "Praat's violations are whole numbers up to 32,767; multiply up any fractions"
        )
    values = [100.0] * len(names) if weights is None else tableaux.in_order(weights).tolist()
    lines = ['File type = "ooTextFile"', 'Object class = "OTGrammar 2"', ""]
    lines += [f"<{_STRATEGIES[framework]}>", "0 ! leak", f"{len(names)} constraints"]
    for number, (name, value) in enumerate(zip(names, values, strict=True), 1):
        lines.append(f"constraint [{number}]: {quoted(name)} {value!r} {value!r} 1")
    lines += ["", f"{len(tableaux.fixed)} fixed rankings"]
    lines += [f"   {names.index(high) + 1} {names.index(low) + 1}" for high, low in tableaux.fixed]
    lines += ["", f"{len(tableaux.unrepeated)} tableaus"]
    for number, index in enumerate(tableaux.unrepeated, 1):
        block, start = tableaux.blocks[index].astype(int).tolist(), tableaux.starts[index]
        lines.append(f"input [{number}]: {quoted(tableaux.inputs[index])} {len(block)}")
        for place, counts in enumerate(block):
            form = quoted(tableaux.row_name(start + place, r" \-> "))
            lines.append(f"   candidate [{place + 1}]: {form} {' '.join(map(str, counts))}")
    write_text(path, "\n".join(lines) + "\n")
    if framework == "maxent":
        notify(
            "Praat adds noise to MaxEnt weights too; set its evaluation noise to 0, from the "
            "usual 2, to get these probabilities"
        )
