"""Files of ordered rules, and of any other stratum."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fsa.errors import InputError
from fsa.files import PathLike, TextFile
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.rules.lines import has_rules
from fsa.rules.ordered import OrderedRules
from fsa.segments.inventory import Inventory
from fsa.words.reader import WordReader

if TYPE_CHECKING:
    from fsa.formats.mappings import Projections
    from fsa.rules.strata import Stratum


def read_ordered_rules(
    path: PathLike, features: Inventory | PathLike | None = None
) -> OrderedRules:
    r"""Ordered rules from a text file.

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
    file = TextFile(path)
    return OrderedRules.compile(list(file), reader, file.source)


def is_file_of_rules(path: PathLike) -> bool:
    """Whether it is a text with an arrow. A pipe is left unread, and so is not."""
    is_text = Path(path).is_file() and Path(path).suffix.lower() != ".xlsx"
    return is_text and has_rules(TextFile(path))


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
