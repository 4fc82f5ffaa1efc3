"""Text grammars, ours and the UCLA learner's two, with projection files and allophone rules."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from fsa import limits
from fsa.errors import InputError, located, notify, quote
from fsa.files import PathLike
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.formats.stages import is_stage_line, with_stage
from fsa.models.grammar import Grammar
from fsa.notation.allophony import Allophony, Rule
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.notation.parser import parse
from fsa.segments.inventory import Inventory
from fsa.sheets.cells import cell, is_missing, looks_numeric
from fsa.sheets.columns import Row
from fsa.sheets.headings import find_column
from fsa.sheets.numbers import number
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.words.reader import WordReader

TIER_LINE = re.compile(r"tier\s+(\S+)\s*=\s*(.+)", re.IGNORECASE)
# Vowel +syllabic : high, back, word_boundary  Grams: 3
_GUI_TIER = re.compile(r"(\S+)\s+([^:]+?)\s*:\s*(.*?)(?:\s*Grams\s*:\s*(\d+))?", re.IGNORECASE)
# Vowel +syllabic all 2 3, where all but the first two may be left out
_CLI_TIER = re.compile(
    r"(\S+)\s+(\[.*\]|\{.*\}|\S+)(?:\s+([^\s\d]\S*))?(?:\s+(\d+))??(?:\s+(\d+))?"
)


def read_grammar(
    path: PathLike,
    features: Inventory | PathLike,
    projections: Sequence[Tier] | PathLike | None = None,
    max_length: int | None = None,
) -> Grammar:
    """A grammar with weights, in our text format or either of the UCLA learner's.

    Args:
        path: The file, with a constraint and its weight on each line.
        features: The feature table, or its file or name.
        projections: The tiers that the constraints name, or their file.
        max_length: The longest word to normalise over. Without it there is no `logprob`.

    Returns:
        The compiled grammar.

    Example:
        >>> with open("grammar.txt", "w") as file:
        ...     _ = file.write("*# NG  4")
        >>> fsa.read_grammar("grammar.txt", "arpabet").score(["NG AE P"]).penalty.tolist()
        [4.0]
    """
    inventory = features if isinstance(features, Inventory) else read_features(features)
    encoding = Encoding(WordReader(inventory, from_ipa=from_ipa_for(inventory)))
    sheet = open_sheet(path)
    for line, cells in whole_cells(sheet):
        with located(sheet.source, line):
            if is_stage_line(cells):
                encoding = with_stage(encoding, cells)
    if not isinstance(projections, list | tuple):
        projections = [] if projections is None else read_projections(str(projections), encoding)
    constraints, weights = _read(sheet, encoding.symbols, projections, weighted=True)
    with located(str(path)):
        return Grammar.compile(encoding, constraints, weights, max_length=max_length)


def read_constraints(
    path: PathLike | Sheet, symbols: Inventory | Encoding, tiers: Sequence[Tier] = ()
) -> list[Constraint]:
    """The constraints in a grammar file, which needs no weights.

    Args:
        path: The file, with a constraint on each line.
        symbols: The feature table that the constraints' classes use.
        tiers: Tiers that they may name, besides those that the file defines.

    Returns:
        The constraints, in the file's order.

    Example:
        >>> with open("constraints.txt", "w") as file:
        ...     _ = file.write("*# NG\\n*HH #")
        >>> len(fsa.read_constraints("constraints.txt", fsa.read_features("arpabet")))
        2
    """
    return _read(open_sheet(path), Encoding.of(symbols).symbols, tiers, weighted=False)[0]


def _read(
    sheet: Sheet, symbols: Inventory, tiers: Sequence[Tier], weighted: bool
) -> tuple[list[Constraint], list[float]]:
    constraints, weights = [], []
    for line, constraint, weight in constraint_rows(sheet, symbols, tiers):
        with located(sheet.source, line):
            constraint.compile(symbols)
            if weighted and not weight:
                raise InputError(
                    f"{quote(constraint.text)} has no weight; put one after a tab, or find the "
                    "weights with `fit_grammar`"
                )
            constraints.append(constraint)
            weights.append(number(weight) if weighted else 0.0)
    return constraints, weights


def constraint_rows(
    sheet: Sheet, symbols: Inventory, tiers: Sequence[Tier]
) -> Iterator[tuple[int, Constraint, str]]:
    """Each constraint in a grammar file, with its line and the text of its weight.

    Args:
        sheet: The file.
        symbols: The feature table that the constraints' classes use.
        tiers: Tiers that they may name, besides those that the file defines.
    """
    known, header, count = list(tiers), None, 0
    for line, cells in whole_cells(sheet):
        with located(sheet.source, line):
            if defined := TIER_LINE.fullmatch(" ".join(cells)):
                known.append(Tier(defined[1], defined[2]))
                known[-1].members(symbols)  # refuses a faulty class, here where its line is known
            elif not count and find_column(cells, "constraint") is not None:
                header = cells
            elif not is_stage_line(cells) and not _is_remark(
                cells, symbols, not count and header is None
            ):
                text, tier, weight, name, family = fields(cells, header, symbols.variants)
                starred = text if text[:1] == "*" else f"*{text}"
                constraint = replace(Constraint.of(starred, known), name=name, family=family)
                if tier:
                    constraint = replace(constraint, tier=Tier.named(tier, known))
                count += 1
                limits.check(count, limits.CONSTRAINTS, "constraints", "use fewer")
                yield line, constraint, weight
    if not count:
        raise sheet.error("there are no constraints; write one on each line, as in *[+nasal] #")


def whole_cells(sheet: Sheet) -> Iterator[Row]:
    """The rows, with a class that its own commas split put together again."""
    for line, cells in sheet.rows():
        joined = cells[:1]
        for text in cells[1:]:
            last = joined[-1]
            unclosed = sum(map(last.count, "[{(")) > sum(map(last.count, "]})"))
            if unclosed and sheet.delimiter == ",":
                joined[-1] += f",{text}"
            else:
                joined.append(text)
        yield line, joined


def _is_remark(cells: list[str], symbols: Inventory, above: bool) -> bool:
    """Whether a row is a comment, or a title above the constraints."""
    if not cells[0].startswith("#") and not above:
        return False
    try:
        parse(cells[0], symbols)
    except InputError:
        if cells[0].startswith("#"):
            return len(cells) == 1 or not looks_numeric(cells[-1])
        later = [*cells[1:], *cells[0].split()[1:][-1:]]  # where a weight would be
        if re.search(r"[*\[]", "".join(cells)) or any(map(looks_numeric, later)):
            return False
        notify(f"{quote(cells[0])} was taken as a title; a constraint starts with *")
        return True
    return cells == ["#"]


def fields(
    cells: list[str],
    header: list[str] | None,
    segments: Collection[str],
    weight_names: Sequence[str] = ("weight",),
) -> list[str]:
    """A row's constraint, tier, weight, name and family, in any of the dialects."""
    text, tier, *others = _fields(cells, header, segments, weight_names)
    return [text, re.sub(r"(?i)^\(tier\s*=(.*)\)$", r"\1", tier), *others]


def _fields(
    cells: list[str],
    header: list[str] | None,
    segments: Collection[str],
    weight_names: Sequence[str],
) -> list[str]:
    if header is not None:
        if any(map(looks_numeric, cells[len(header) :])):
            raise InputError("there is a number past the last column; write a weight as in 1.5")
        names = ("constraint",), ("tier", "projection"), weight_names, ("name",), ("family",)
        return [cell(cells, find_column(header, *choices)) for choices in names]
    # The UCLA command-line learner puts the tier first.
    if cell(cells, 1)[:1] in ("*", "[") and not re.match(r"[*\[#]", cells[0]):
        return [cells[1], cells[0], cell(cells, 2), "", ""]
    text, *rest = cells
    # In a typed grammar, only spaces may set the weight apart.
    *front, last = text.rsplit(None, 1) or [""]
    if not rest and front and looks_numeric(last) and last not in segments:
        text, rest = front[0], [last]
    rest = [text for text in rest if not is_missing(text)]
    tier = rest.pop(0) if len(rest) > 1 or (rest and not looks_numeric(rest[0])) else ""
    if len(rest) > 1 or looks_numeric(tier):
        raise InputError("the cells are out of order; write the constraint, its tier, its weight")
    return [text, tier, cell(rest, 0), "", ""]


def read_projections(path: PathLike, symbols: Inventory | Encoding) -> list[Tier]:
    """The tiers in a projections file of either UCLA dialect, or in lines of `name [class]`.

    Args:
        path: The file.
        symbols: The feature table that the tiers' classes use.

    Returns:
        The tiers, in the file's order.

    Example:
        >>> with open("tiers.txt", "w") as file:
        ...     _ = file.write("vowel [+syllabic]")
        >>> fsa.read_projections("tiers.txt", fsa.read_features("arpabet"))[0].name
        'vowel'
    """
    sheet, inventory = open_sheet(path), Encoding.of(symbols).symbols
    tiers: dict[str, Tier] = {}
    for line, cells in sheet.rows():
        # In the GUI's one-cell lines, commas separate features and not cells.
        is_gui = ":" in "".join(cells) and re.search(r"\s", cells[0])
        joiner = "," if is_gui and sheet.delimiter == "," else " "
        text = re.sub(r"\s*,\s*", ",", joiner.join(cells))
        text = re.sub(r"(?i)^tier\s+(\S+)\s*=", r"\1 ", text)
        match = _GUI_TIER.fullmatch(text) or _CLI_TIER.fullmatch(text)
        if match is None or not re.match(r"(?i)any$|[-+\[{]", match[2]):
            if text.startswith("#") or (not tiers and not re.search(r"\s[-+\[]", text)):
                continue
            raise sheet.error(
                "this is not a projection; write its name, its features, `all` and the longest "
                "constraint, with tabs between them: vowel, +syllabic, all, 3",
                line,
            )
        name, criteria, projected, *sizes = match.groups()
        criteria = "[]" if criteria.lower() == "any" else criteria
        features = () if (projected or "all").lower() == "all" else projected.split(",")
        tier = Tier(
            name,
            criteria=criteria if criteria[0] in "[{" else f"[{criteria}]",
            features=tuple(filter(None, features)),
            longest=int(sizes[-1]) if sizes[-1] else None,
            shortest=int(sizes[0]) if len(sizes) == 2 and sizes[0] else 1,
        )
        with located(sheet.source, line):
            if name in tiers:
                raise InputError(f"the tier {quote(name)} is defined twice; rename one")
            tier.members(inventory)  # these refuse an unknown feature
            for feature in tier.features:
                inventory.feature(feature)
        tiers[name] = tier
    # The GUI lists no default tier, so its file may rightly be empty.
    if not tiers and sheet.head:
        raise sheet.error("there are no projections; write one on each line: vowel [+syllabic]")
    return list(tiers.values())


def read_rules(path: PathLike, inventory: Inventory) -> tuple[Rule, ...]:
    """Allophone rules from a table headed `feature`, `segments`, `context`, `mark`, `varies`.

    Args:
        path: The file. Its `varies` column is optional.
        inventory: The feature table that the rules' classes use.

    Returns:
        The rules, in the order in which they apply.

    Example:
        >>> with open("rules.csv", "w") as file:
        ...     _ = file.write("feature,segments,context,mark\\nunreleased,P,_ #,u")
        >>> len(fsa.read_rules("rules.csv", fsa.read_features("arpabet")))
        1
    """
    sheet, names = open_sheet(path), ("feature", "segments", "context", "mark", "varies")
    required = names[:4]
    rules: tuple[Rule, ...] = ()
    columns: list[int | None] = []
    for line, cells in whole_cells(sheet):
        if not columns:
            found = [find_column(cells, name) for name in names]
            columns = [] if None in found[: len(required)] else found
        elif not cells[0].startswith("#"):
            fields = [cell(cells, column) for column in columns]
            rules += (Rule(*fields),)
            with located(sheet.source, line):
                if "" in fields[: len(required)]:
                    raise InputError(f"the cell for {names[fields.index('')]} is empty; fill it in")
                Allophony(inventory, rules).contexts(rules[-1])  # refuses a faulty rule
    if not columns:
        raise sheet.error(f"the header is missing; name the columns {', '.join(required)}")
    return rules
