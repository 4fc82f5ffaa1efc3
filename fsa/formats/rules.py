"""Files of ordered rules."""

from __future__ import annotations

from fsa.files import PathLike, TextFile
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.rules.ordered import OrderedRules
from fsa.segments.inventory import Inventory
from fsa.words.reader import WordReader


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
    reader = table and WordReader(table, from_ipa=from_ipa_for(table))
    file = TextFile(path)
    return OrderedRules.compile(list(file), reader, file.source)
