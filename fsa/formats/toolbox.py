"""Toolbox (Shoebox) lexicons with MDF's markers, as rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fsa.errors import InputError, quote

_FIELD = re.compile(r"\\(\S+)(.*)")
_VARIANT_FIELDS = {"va", "ve", "vn", "vr", "ph"}


class _Record(NamedTuple):
    line: int
    headword: str
    values: dict[str, list[str]]  # under each of its other markers


def is_toolbox(first_lines: Sequence[str]) -> bool:
    """Whether a file has Toolbox's header, or opens with a marker and has MDF's own."""
    starts = [words[0] for line in first_lines if (words := line.lstrip("\ufeff").split())]
    # A backslash alone is no signature, since LaTeX's lines begin with one too.
    opens = bool(starts) and re.fullmatch(r"\\[\w-]+", starts[0]) is not None
    return opens and (starts[0] == r"\_sh" or r"\lx" in starts or r"\ph" in starts)


def toolbox_rows(lines: Iterable[str], source: str) -> list[tuple[int, list[str]]]:
    """A header, then a row for each record and for each subentry that has a pronunciation."""
    entries = list(_entries(_fields(lines, source), source))
    others = list(dict.fromkeys(name for *_, values in entries for name in values if name != "ph"))
    rows = [(0, ["headword", "pronunciation", *others])]
    for line, headword, values in entries:
        said = " ~ ".join(dict.fromkeys(values.get("ph", [])))
        rest = ["; ".join(values.get(name, [])) for name in others]
        rows.append((line, [_unnumbered(headword, values.get("hm", [])), said, *rest]))
    return rows


def _fields(lines: Iterable[str], source: str) -> list[tuple[int, str, str]]:
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines, 1):
        text = line.lstrip("\ufeff").strip()
        if field := _FIELD.match(text):
            fields.append((number, field[1], field[2].split()))
        elif fields:
            fields[-1][2].extend(text.split())
        elif text:
            cure = r"remove it, or begin it with a marker such as \lx"
            raise InputError(f"{quote(text)} comes before the first marker; {cure}", source, number)
    return [(line, name, " ".join(words)) for line, name, words in fields if name[0] != "_"]


def _entries(fields: list[tuple[int, str, str]], source: str) -> Iterator[_Record]:
    if not fields:
        raise InputError(r"this Toolbox file has no records; give one with \lx entries", source)
    first, record, _ = fields[0]
    groups: list[list[_Record]] = []  # for each record, its main entry and its subentries
    variant = False
    for line, name, text in fields:
        if name == record:
            groups.append([_Record(line, text, {})])
            variant = False
        main = groups[-1][0].values
        # Otherwise a title such as \id would make one word of the whole lexicon.
        if name == "lx" and name in main:
            cause = rf"the record that \{record} begins has a second \lx"
            cure = rf"begin each entry with \lx, and remove what is above it from line {first}"
            raise InputError(f"{cause}; {cure}", source, line)
        if not text:
            continue
        variant = name == "va" or (variant and name in _VARIANT_FIELDS)
        if name == "se" and name != record:
            main.setdefault(name, []).append(text)
            groups[-1].append(_Record(line, text, {}))
        elif name != record or name == "ph":
            column = "va ph" if variant and name == "ph" else name
            groups[-1][-1].values.setdefault(column, []).append(text)
    for entry, *subentries in groups:
        yield entry
        yield from (subentry for subentry in subentries if "ph" in subentry.values)


def _unnumbered(headword: str, homonym: list[str]) -> str:
    # A final digit may be a tone, so it goes only if it is lowered or \hm repeats it.
    if (parts := re.fullmatch(r"(\D+?)[ _]?(\d+)", headword)) and parts[2] in homonym:
        return parts[1]
    return headword.rstrip("₀₁₂₃₄₅₆₇₈₉").rstrip()
