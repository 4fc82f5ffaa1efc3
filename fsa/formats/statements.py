"""The lines of a text grammar from input to output: constraints, bans, rankings and settings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from fsa import limits
from fsa.errors import InputError, listing, located, notify, quote
from fsa.files import PathLike
from fsa.formats.grammars import TIER_LINE, fields, whole_cells
from fsa.mappings.library import name_and_text, redefines, resolved
from fsa.mappings.shorthand import OPENING_EDGE
from fsa.mappings.structure import Structure
from fsa.mappings.universal import VOWELS, own_segments
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.inventory import Inventory
from fsa.sheets.cells import looks_numeric
from fsa.sheets.columns import Row
from fsa.sheets.headings import find_column
from fsa.sheets.sheet import Sheet, open_sheet

RANKS = "rank", "stratum", "ranking"
NEVER = re.compile(r"never\s+(.+)", re.IGNORECASE)
DOMINATES = re.compile(r"\s*(?:>>|[≫»⟫》]|(?<=\s)>(?=\s)|(?<=[a-zA-Z)\]])>(?=[A-Z][a-zA-Z]{2}))\s*")
_WEIGHT = re.compile(r"(.*?\S)(\s*[:=]\s*|[\s,;]+)([-+−]?[.,]?\d[\d.,eE+-]*)")
_IN_BRACKETS = re.compile(r"\s*\((?:w|weight)\s*[:=]\s*([^()]+)\)$")
_ITEM = r"(?:\(?\d+[.)]|[•◦▪‣\uf0b7])"  # what a word processor puts before each of a list
_NUMBERED = re.compile(rf"^{_ITEM}\s+(?=[*∗A-Z])")
_SEGMENTS = re.compile(r"(?i)with\s+(vowels|consonants)\b:?(.*)")
_SETTINGS = "with syllables", "with feet", "with all edits"
# A comment that could be a pattern which begins at the word's edge.
_EDGE_PATTERN = re.compile(r"#\s*([\[{].*|(\S{1,2}\s+)+[\d.]+)")


class Statement(NamedTuple):
    """A constraint, with its line and the text of its weight or rank."""

    line: int | None
    constraint: Constraint
    value: str = ""


@dataclass
class Statements:
    """What a file says.

    Attributes:
        source: Its name.
        tiers: The tiers that its constraints may name.
        table: The segments, if they are known yet.
        constraints: In the file's order.
        never: The bans.
        ranked: Whether the values are ranks.
        valued: Whether the weights or ranks are wanted.
        settings: Those of the lines that begin with `with`.
        segments: The language's `vowels` and `consonants`, if such lines list them.
    """

    source: str | None
    tiers: list[Tier]
    table: Inventory | None
    ranked: bool
    valued: bool = True
    constraints: list[Statement] = field(default_factory=list)
    never: list[Statement] = field(default_factory=list)
    settings: set[str] = field(default_factory=set)
    segments: dict[str, list[str]] = field(default_factory=dict)
    _defined: dict[str, Constraint] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        path: PathLike | Sheet,
        tiers: Sequence[Tier],
        table: Inventory | None,
        ranked: bool,
        valued: bool,
    ) -> Statements:
        """Read a file. Every line is used, or is a comment, or is refused."""
        sheet = open_sheet(path)
        found, header = cls(sheet.source, list(tiers), table, ranked, valued), None
        rankings: list[tuple[int, str]] = []
        for place, (line, cells) in enumerate(rows(sheet)):
            text = " ".join(filter(None, cells))
            with located(sheet.source, line):
                if header is None and not found.constraints and _is_header(cells):
                    header = cells
                    found.ranked |= find_column(cells, "weight") is None and (
                        find_column(cells, *RANKS) is not None
                    )
                elif DOMINATES.search(text) or (rankings and _is_open(rankings[-1][1])):
                    text = ", ".join(filter(None, cells)) if sheet.delimiter == "," else text
                    if rankings and (_is_open(rankings[-1][1]) or DOMINATES.match(text)):
                        line, text = rankings[-1][0], f"{rankings.pop()[1]} {text}"
                    rankings.append((line, text))
                elif not found._setting(text) and (place or not _is_title(text, table)):
                    found._constraint(line, *found._fields(cells, header))
        if rankings:
            found._rank(rankings)
        if not found.constraints:
            raise sheet.error("there are no constraints; write one on each line, as in NoCoda")
        return found

    @property
    def structure(self) -> Structure:
        """What the file tells GEN to build."""
        if "with feet" in self.settings:
            return "feet"
        return "syllables" if "with syllables" in self.settings else ""

    def _setting(self, text: str) -> bool:
        """Take in a line that defines a tier or tells GEN something, if it is one."""
        if tier := TIER_LINE.fullmatch(text):
            self.tiers.append(Tier(tier[1], tier[2]))
            if self.table:
                self.tiers[-1].members(self.table)  # refuses a faulty class, with its line
        elif listing_line := _SEGMENTS.fullmatch(text):
            kind, names = listing_line[1].lower(), re.findall(r"[^\s,;/{}\[\]]+", listing_line[2])
            if not names or kind in self.segments:
                raise InputError(f"list the {kind} once, on one line: with vowels i u a")
            self.segments[kind] = own_segments(kind, names)
        elif text.lower().startswith("with "):
            if text.lower() not in _SETTINGS:
                raise InputError(
                    f"{quote(text)} has no meaning in a grammar from input to output; remove it, "
                    f"or write one of: {listing(_SETTINGS)}, with vowels, with consonants"
                )
            self.settings.add(text.lower())
        else:
            return False
        return True

    def _fields(self, cells: list[str], header: list[str] | None) -> list[str]:
        """A row's constraint, tier, value, name and family."""
        segments = self.table.variants if self.table else {}
        if (
            header is None
            and cells[1:]
            and cells[0].endswith((":", "="))
            and not looks_numeric(cells[1])
        ):
            cells = [f"{cells[0]} {cells[1]}", *cells[2:]]
        if header is not None or (len(cells) > 1 and not _is_weighted(cells)):
            names = (*RANKS, "weight") if self.ranked else ("weight",)
            return fields(cells, header, segments, names)
        text = _IN_BRACKETS.sub(r" = \1", " ".join(filter(None, cells)))
        match = _WEIGHT.fullmatch(text)
        # A segment may be named by a digit, and then only a tab or a sign sets a weight apart.
        if match is None or (match[3] in segments and not cells[1:] and not match[2].strip()):
            return [text, "", "", "", ""]
        last = re.split(r"[\s*]", match[1])[-1]
        if match[2][0] == ":" and f"{last}:" in segments:
            return [f"{match[1]}:", "", match[3], "", ""]
        if match[2][0] == ":" and self.table is None and last in VOWELS.split():
            raise InputError(f"{last}: may be a long vowel; write {last}ː, or take the colon out")
        return [match[1], "", match[3], "", ""]

    def _constraint(
        self, line: int, text: str, tier: str, value: str, name: str, family: str
    ) -> None:
        if not text:
            raise InputError("the constraint is missing; write it, or remove the row")
        ban = NEVER.fullmatch(text)
        if ban and value:
            raise InputError("what GEN never makes has no weight or rank; remove the number")
        for part in listed(ban[1]) if ban else [text]:
            constraint = resolved(part, self.tiers, self.table, self._defined)
            if name and redefines(name, constraint, self.table):
                notify(
                    f"{name} is here {constraint.text}, which is not the standard {name}; rename it"
                )
            constraint = replace(
                constraint,
                tier=Tier.named(tier, self.tiers)
                if tier not in ("", "default")
                else constraint.tier,
                name=name or constraint.name,
                family=family or constraint.family,
            )
            if part in self._defined:  # the line that defined it only gave it a name
                own = self._defined[part]
                self.constraints = [
                    s for s in self.constraints if s.constraint is not own or s.value
                ]
            elif own_name := name_and_text(part)[0]:
                if own_name in self._defined:
                    raise InputError(f"{own_name} is defined twice; rename one")
                self._defined[own_name] = constraint
            (self.never if ban else self.constraints).append(Statement(line, constraint, value))
        limits.check(len(self.constraints), limits.MAPPING_CONSTRAINTS, "constraints", "use fewer")

    def _rank(self, rankings: list[tuple[int, str]]) -> None:
        """Give each constraint the highest rank that lines such as `A >> B, C` leave it."""
        known = {s.constraint.label: s for s in self.constraints}
        above: dict[str, set[str]] = {}
        for line, text in rankings:
            levels: list[list[str]] = []
            with located(self.source, line):
                for level in DOMINATES.split(text):
                    # A full stop may end a ranking, but in a pattern it is a syllable's edge.
                    level = re.sub(r"^([^*/]*[\w)\]}]|\{.*\})\.$", r"\1", level.strip(", "))
                    names = listed(re.sub(r"^\{(.*)\}$", r"\1", level))
                    if not all(names):
                        raise InputError("a constraint is missing; write a ranking as A >> B, C")
                    found = [resolved(n, self.tiers, self.table, self._defined) for n in names]
                    levels.append([constraint.label for constraint in found])
                    for constraint in found:
                        known.setdefault(constraint.label, Statement(line, constraint))
            for higher, lower in pairwise([[], *levels]):
                above |= {name: above.get(name, set()) | set(higher) for name in lower}
        if not self.valued:
            self.constraints = list(known.values())
            notify("the grammar's ranking plays no part here, as only its constraints are used")
            return
        for at, constraint, value in self.constraints:
            if value or constraint.label not in above:
                cause = "has a number" if value else "is in no ranking"
                cure = "in a grammar with >>, each constraint is ranked by that alone"
                raise InputError(f"{quote(constraint.label)} {cause}; {cure}", self.source, at)
        ranks: dict[str, int] = {}
        try:
            for name in TopologicalSorter(above).static_order():
                ranks[name] = 1 + max((ranks[higher] for higher in above[name]), default=0)
        except CycleError as error:
            cause = f"the rankings go round in a circle, among {listing(error.args[1][1:])}"
            raise InputError(f"{cause}; remove one", self.source, rankings[-1][0]) from None
        order = sorted(above, key=ranks.__getitem__)
        self.constraints = [known[name]._replace(value=str(ranks[name])) for name in order]
        self.ranked = True
        if rankings[1:]:
            strata = (
                ", ".join(n for n in order if ranks[n] == r) for r in sorted({*ranks.values()})
            )
            notify(
                f"with each constraint as high as it can be, the ranking is {' >> '.join(strata)}"
            )


def rows(sheet: Sheet) -> Iterator[Row]:
    """The rows that are no comments. Commas part cells only in a table."""
    raw = sheet.rewritten(str)
    firsts = [cells[0] for _, cells in raw.head if not cells[0].startswith("#")]
    is_table = Path(sheet.source).suffix.lower() == ".csv" or any(
        text.startswith('"') or _is_header(re.split("[,;]", text)) for text in firsts[:2]
    )
    for line, cells in whole_cells(sheet if is_table else raw):
        if cells[1:] and re.fullmatch(_ITEM, cells[0]) and _NUMBERED.match(" ".join(cells)):
            cells = cells[1:]
        if not cells[0].startswith("#"):
            yield line, [_NUMBERED.sub("", cells[0]), *cells[1:]]
        elif _EDGE_PATTERN.fullmatch(" ".join(cells)):
            cause = (
                "this could be a comment or a pattern; begin a pattern with *, or a comment with ##"
            )
            raise sheet.error(cause, line)


def _is_header(cells: list[str]) -> bool:
    return find_column(cells, "constraint") is not None


def _is_title(text: str, table: Inventory | None) -> bool:
    """Whether a first line is some words that are no constraint, and say so if it is."""
    if not re.fullmatch(r"[^\W\d_][\w']+( [^\W\d_][\w']*)+", text) or NEVER.match(text):
        return False
    with suppress(InputError):
        constraint, segments = resolved(text), table.variants if table else ()
        if constraint.name or all(len(word) < 4 or word in segments for word in text.split()):
            return False
    notify(f"{quote(text)} was taken as a title; a comment starts with #")
    return True


def _is_weighted(cells: list[str]) -> bool:
    """Whether some cells are just a constraint and a number, with or without a sign between."""
    return looks_numeric(cells[-1]) and set(cells[1:-1]) <= {"", ":", "="}


def _is_open(ranking: str) -> bool:
    """Whether a ranking goes on in the next line."""
    return ranking.endswith((">>", *"≫»⟫》,"))


def listed(text: str) -> list[str]:
    """Constraints with commas between them. A comma inside brackets is part of its constraint."""
    parts, depth = [""], 0
    for piece in re.findall(rf'"[^"\s]+"|{OPENING_EDGE}|.', text):
        depth = max(depth + (piece in ("(", "[", "{")) - (piece in (")", "]", "}")), 0)
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]
