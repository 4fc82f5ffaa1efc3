"""The syllables and feet that GEN builds: their symbols, and the acceptor of well-formed words.

Structure is written among the segments, as in `(ˈpa.ta).ki`. Its marks are symbols that GEN inserts
at no cost, and a consonant has a second symbol for when it is a coda. The marks settle which one it
takes, so a word as it is written is still just one string of symbols.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines.table import BLOCKED, Table
from fsa.segments.geometry import major_class
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK

Structure = Literal["", "syllables", "feet"]

OPEN, CLOSE, MAIN, SECONDARY = FOOT_MARKS = "(", ")", "ˈ", "ˌ"
BUILT: dict[str, tuple[str, ...]] = {
    "": (),
    "syllables": (SYLLABLE_MARK,),
    "feet": (SYLLABLE_MARK, *FOOT_MARKS),
}
POSITIONS = "ONSET", "CODA", "HEAVY"
"""The features that a segment has by its place in a syllable."""


def names_position(text: str, table: Inventory | None) -> bool:
    """Whether a constraint names one of `POSITIONS`, and not a feature of the table's own."""
    names = re.findall(rf"(?i)[-+−]({'|'.join(POSITIONS)})\b", text)
    return any(table is None or table.own_name(name) is None for name in names)


def positioned(table: Inventory, structure: Structure) -> Inventory:
    """The segments, which are nuclei and onsets, followed by a coda for each consonant."""
    if clash := [mark for mark in BUILT[structure] if mark in "".join(table.segments)]:
        raise InputError(
            f"GEN writes {clash[0]} itself, and some segment is spelled with it; rename that "
            "segment, or take it out of the feature table"
        )
    if structure == "feet" and table.has_stress:
        raise InputError("GEN places the stress itself; give a feature table without stress")
    consonants = ~major_class(table, "V") & ~table.boundary
    symbols = table.with_variants(consonants, "/coda")
    coda = np.arange(len(symbols) + 1) > len(table)
    heavy = coda.copy()
    for name in filter(None, map(table.own_name, ("long", "diphthong"))):
        heavy[: len(consonants)] |= (table.feature(name) > 0) & ~consonants
    onset = np.pad(consonants, (0, int(coda.sum())))
    for name, members in zip(POSITIONS, (onset, coda, heavy), strict=True):
        symbols = symbols.with_feature(name, np.where(members, 1, -1) * ~symbols.boundary)
    return symbols


class _State(NamedTuple):
    """How far a word has come.

    Attributes:
        last: The kind of symbol that was written last.
        foot: `none`, or whether this is its `first` or `second` syllable.
        headed: Whether the foot has had its stress.
        main: Whether the word has had its main stress.
    """

    last: str = "start"
    foot: str = "none"
    headed: bool = False
    main: bool = False

    def moves(self, feet: bool) -> Iterator[tuple[str, _State]]:
        """Each kind of symbol that may come next, with the state that it leads to."""
        last, foot, headed, main = self
        begins = last in ("start", SYLLABLE_MARK, OPEN)
        # A morpheme boundary stands straight after its segment, so that it has just one place.
        if last in ("start", "onset", "rime"):
            yield "boundary", self
        if feet and begins and foot == "none":
            yield OPEN, _State(OPEN, "first", False, main)
        if begins and foot != "none" and not headed:
            yield SECONDARY, _State("stress", foot, True, main)
            if not main:
                yield MAIN, _State("stress", foot, True, True)
        if (begins or last in ("stress", "onset")) and (headed or foot != "second"):
            yield "onset", self._replace(last="onset")
            yield "nucleus", self._replace(last="rime")
        if last == "rime":
            yield "coda", self
            if headed:
                yield CLOSE, _State(CLOSE, "none", False, main)
        if last in ("rime", CLOSE) and foot != "second":
            following = "second" if foot == "first" else "none"
            yield SYLLABLE_MARK, _State(SYLLABLE_MARK, following, headed, main)
        if last == "start" or (last in ("rime", CLOSE) and foot == "none" and main == feet):
            yield "end", _State()


def well_formed(symbols: Inventory, marks: Array, structure: Structure) -> Table:
    """The acceptor of the empty word, and of words that are wholly parsed into syllables.

    A syllable is one vowel with any consonants around it. A foot is one syllable or two, of which
    just one is stressed. Other syllables are unstressed, and just one stress is the main one.
    """
    roles = ["end", "onset", "nucleus", "coda", "boundary", *BUILT[structure]]
    columns = np.select([symbols.feature("ONSET") > 0, symbols.feature("CODA") > 0], [1, 3], 2)
    columns[marks], columns[0] = roles.index("boundary"), 0
    for mark in BUILT[structure]:
        columns[symbols.labels[mark]] = roles.index(mark)
    states, rows = [_State()], []
    for state in states:  # the list grows as new states are reached
        rows.append(np.full(len(roles), BLOCKED, np.int32))
        for role, following in state.moves(structure == "feet"):
            if following not in states:
                states.append(following)
            rows[-1][roles.index(role)] = states.index(following)
    used, columns = np.unique(columns, return_inverse=True)
    return Table(columns, np.array(rows)[:, used])
