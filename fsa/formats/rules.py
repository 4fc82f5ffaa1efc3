"""Files of ordered rules, and of any other stratum."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fsa.errors import InputError
from fsa.files import PathLike, TextFile, source_name
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.rules.lines import has_rules
from fsa.rules.ordered import OrderedRules
from fsa.segments.inventory import Inventory
from fsa.sheets.sheet import open_sheet
from fsa.words.reader import WordReader

if TYPE_CHECKING:
    from fsa.formats.mappings import Projections
    from fsa.rules.strata import Stratum

_SHEETS = ".csv", ".xlsx", ".xlsm"
_HEADINGS = re.compile(r"(?i)\s*(?:(?:name|process)s?\s+)?rules?\s*")
# Excel puts quote marks round a cell that has a comma. A quoted segment, as in "a55", has none.
_WRAPPED = re.compile(r'(?m)(?<![^\t\n])"((?=[^\t\n]*[,;"][^\t\n]*")(?:[^"\t\n]|"")+)"(?![^\t\n])')


def read_ordered_rules(
    path: PathLike, features: Inventory | PathLike | None = None
) -> OrderedRules:
    r"""Ordered rules from a text file or a spreadsheet.

    Args:
        path: A rule on each line, as in `Voicing: t → d / V _ V`.
        features: A feature table, or its file or name. Without one, the segments are the IPA's.

    Returns:
        The rules.

    Example:
        >>> with open("rules.txt", "w") as file:
        ...     _ = file.write("[-sonorant] -> [+voice] / V _ V")
        >>> fsa.read_ordered_rules("rules.txt").derive("pata").output.item()
        'pada'
    """
    table = features if isinstance(features, Inventory | None) else read_features(features)
    reader = None if table is None else WordReader(table, from_ipa=from_ipa_for(table))
    return OrderedRules.compile(_lines(path), reader, source_name(path))


def _lines(path: PathLike) -> list[str]:
    """A file's lines. A spreadsheet's row is a line with tabs, and its headings are left blank."""
    suffix = Path(path).suffix.lower()
    if suffix in (".doc", ".docx", ".odt", ".pdf"):
        raise InputError("this is a document; save it as plain text, in UTF-8", source_name(path))
    if suffix in _SHEETS:
        rows = {}
        for line, cells in open_sheet(path).rows():
            if suffix == ".csv" and len(filled := [*filter(None, cells)]) > 1:
                _check_uncut(filled, source_name(path), line)
            rows[line] = "\t".join(cells).replace("\n", " ")
        lines = [rows.get(line, "") for line in range(1, max(rows, default=0) + 1)]
    else:
        text = "\n".join(TextFile(path))
        lines = _WRAPPED.sub(lambda cell: cell[1].replace('""', '"'), text).split("\n")
    return ["" if _HEADINGS.fullmatch(line) else line for line in lines]


def _check_uncut(cells: list[str], source: str, line: int) -> None:
    """Refuse a rule that was typed with commas of its own, at which CSV has cut it."""
    if has_rules(cells[:-1]) or (len(cells) > 2 and has_rules(cells)):
        cure = "put quote marks round the rule, or name the file .txt"
        raise InputError(f"commas cut this row into {len(cells)} cells; {cure}", source, line)


def is_file_of_rules(path: PathLike) -> bool:
    """Whether some line has an arrow. A pipe is left unread, and so is not."""
    return Path(path).is_file() and has_rules(_lines(path))


def read_stratum(
    path: PathLike,
    features: Inventory | PathLike | None = None,
    projections: Projections = None,
    *,
    ranked: bool = False,
    never: Iterable[str] = (),
) -> Stratum:
    """A model file's grammar; or the rules of a text that has an arrow; or else its grammar.

    Args:
        path: The file.
        features: For a text, a feature table, or its file or name.
        projections: For a text grammar, as in `read_mapping_grammar`.
        ranked: Likewise.
        never: Likewise.

    Returns:
        `OrderedRules` or a `MappingGrammar`, for `derive_strata`.

    Example:
        >>> with open("phrase.txt", "w") as file:
        ...     _ = file.write("Flapping: t → ɾ / V _ V")
        >>> fsa.read_stratum("phrase.txt")
        <1 ordered rule: Flapping>
    """
    from fsa.formats.mappings import read_mapping_grammar
    from fsa.formats.modelfile import load
    from fsa.mappings.grammar import MappingGrammar

    if Path(path).suffix.lower() == ".fsa":
        if isinstance(model := load(path), MappingGrammar):
            return model
        raise InputError("this model does not map inputs to outputs; use `fit_mappings`", str(path))
    if is_file_of_rules(path):
        return read_ordered_rules(path, features)
    return read_mapping_grammar(path, features, projections, ranked=ranked, never=never)
