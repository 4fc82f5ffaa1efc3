"""The lines of a text grammar that say how its words are read, such as `with syllables`."""

from __future__ import annotations

import re
from dataclasses import astuple, replace

from fsa.archive.migration import ROWS_OF_VERSION_2
from fsa.errors import InputError, listing, quote
from fsa.notation.allophony import Allophony, Rule
from fsa.notation.encoding import Encoding
from fsa.words.profile import NOTHING, Profile

# Each line that has no more cells, with the field of the word reader that it sets.
_READING: dict[str, tuple[str, object]] = {
    "with open stress": ("stress", "open"),
    "with open tone": ("tone", "open"),
    "with ignored tone": ("tone", "ignored"),
    "with phrases": ("spaced", False),
}
# Release 0.2 wrote these where there is now `with profile`.
_SWITCHES = {
    "with apostrophes as stress": "apostrophes",
    "with apostrophes as glottal stops": "glottal_stops",
    "with macrons as length": "macrons",
}
_ARROW, _FORM = " → ", r"[^\s→]+( [^\s→]+)?"
_STAGES = (
    *("with syllables", "with onsets", "with rule", "with full vowels"),
    *("with profile", "with signs", "with notations"),
)


def is_stage_line(cells: list[str]) -> bool:
    """Whether a row is one of these lines."""
    return cells[0].lower() in (*_READING, *_SWITCHES, *_STAGES)


def stage_lines(encoding: Encoding) -> list[str]:
    """The lines that `with_stage` reads back as this encoding."""
    reader, names = encoding.reader, ("", *encoding.inventory.segments)
    lines = [line for line, (name, value) in _READING.items() if getattr(reader, name) == value]
    if not reader.inventory.has_stress:
        lines = [line for line in lines if "stress" not in line]
    pairs = {
        "with profile": {sign: sound or NOTHING for sign, sound in reader.profile.rows.items()},
        "with signs": reader.inventory.signs,
        "with notations": reader.profile.notations,
    }
    lines += [
        "\t".join([line, *map(_ARROW.join, rows.items())]) for line, rows in pairs.items() if rows
    ]
    if reader.full_vowels:
        lines.append("\t".join(["with full vowels", *reader.full_vowels]))
    if encoding.onsets is not None:
        onsets = (" ".join(names[label] for label in onset) for onset in encoding.onsets if onset)
        lines.append("\t".join(["with onsets", *onsets]))
    elif encoding.positions:
        lines.append("with syllables")
    return lines + ["\t".join(["with rule", *astuple(rule)]) for rule in encoding.rules]


def with_stage(encoding: Encoding, cells: list[str]) -> Encoding:
    """The encoding with what one line adds."""
    line, rest = cells[0].lower(), cells[1:]
    if line in _READING:
        name, value = _READING[line]
        return replace(encoding, reader=replace(encoding.reader, **{name: value}))  # type: ignore[arg-type]
    if line in (*_SWITCHES, "with profile"):
        rows = (
            Profile(ROWS_OF_VERSION_2[_SWITCHES[line]]) if line in _SWITCHES else Profile.of(rest)
        )
        return replace(
            encoding, reader=replace(encoding.reader, profile=encoding.reader.profile | rows)
        )
    if line == "with signs":
        inventory = replace(encoding.inventory, signs=Profile.of(rest).rows)
        return replace(encoding, reader=replace(encoding.reader, inventory=inventory))
    if line == "with notations":
        if not all(re.fullmatch(f"{_FORM}{_ARROW}{_FORM}", cell) for cell in rest):
            raise InputError(f"write each notation as in 't s{_ARROW}t͡s', with tabs between")
        profile = encoding.reader.profile | Profile({}, dict(cell.split(_ARROW) for cell in rest))
        return replace(encoding, reader=replace(encoding.reader, profile=profile))
    if line == "with full vowels":
        return replace(encoding, reader=replace(encoding.reader, full_vowels=tuple(rest)))
    if line == "with syllables":
        return replace(encoding, positions=True)
    if line == "with onsets":
        labels = encoding.inventory.labels
        if unknown := [
            quote(name) for onset in rest for name in onset.split() if name not in labels
        ]:
            raise InputError(f"the table has no segment {listing(unknown)}; correct the onset")
        onsets = tuple(tuple(labels[name] for name in onset.split()) for onset in rest)
        return replace(encoding, positions=True, onsets=onsets)
    if len(rest) not in (4, 5) or "" in rest[:4]:
        raise InputError("a rule needs its feature, segments, context and mark, with tabs between")
    rule = Rule(*rest)
    Allophony(encoding.symbols, (rule,)).contexts(rule)  # refuses a faulty rule
    return replace(encoding, rules=(*encoding.rules, rule))
