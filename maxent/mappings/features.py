"""Segments that outputs need and an inventory lacks, such as the ã of an allophone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import category, normalize

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, notices, notify
from fsa.formats.alphabets import alphabet_of
from fsa.notation.encoding import Encoding
from fsa.segments import standins
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import NAMED_FEATURES, ipa_features, is_ipa
from fsa.segments.segment import Segment
from fsa.segments.supplements import is_whole
from fsa.words.lexicon import Lexicon
from fsa.words.survey import Survey

_DIACRITICS = "Mn", "Lm", "Sk"  # Unicode's categories for them
_AGREEMENT = 0.9  # two features that agree on this share of the segments are taken as one
_NAME_BONUS = 0.05  # of two features that agree about as well, the one with a like name is taken


def covering(table: Inventory, words: Lexicon) -> Inventory:
    """The table with a row for each IPA segment of the words that it has none for.

    A new row is that of the most similar segment, but for the features in which the IPA says that
    the two differ. A table that only adds to the automatic features is left as it is.
    """
    if (
        not any(is_ipa(s.base) for s in table.parsed)
        or alphabet_of(set(table.segments)) is not None
    ):
        return table
    with notices(lambda notice: None), words.locating():
        survey = Survey.of(words, table)
    # The table's segments are compared as the IPA, and keep their own names.
    names, table = survey.names, survey.table or table
    known = [label for label, segment in enumerate(table.parsed, 1) if is_ipa(segment.base)]
    bases = {segment.base: segment.letters for segment in map(Segment.of, names)}
    new = [name for base, name in bases.items() if base not in table.by_base and is_ipa(base)]
    if not new:
        return table
    old = list({table.parsed[label - 1].base: label for label in known}.items())
    automatic = ipa_features([*(letters for letters, _ in old), *new])
    if not is_whole(table, names, NAMED_FEATURES):
        return table

    in_table = table.values[[label for _, label in old]].astype(int)  # (old, the table's features)
    # (old, the IPA's features) and (new, the IPA's features)
    in_ipa, fresh = np.split(automatic.values[1:].astype(int), [len(old)])
    counterparts, is_trusted = _counterparts(table.features, in_table, automatic.features, in_ipa)
    nearest = abs(fresh[:, None] - in_ipa).sum(axis=2).argmin(axis=1)  # (new,)
    differs = (fresh != in_ipa[nearest])[:, counterparts] & is_trusted
    rows = np.where(differs, fresh[:, counterparts], in_table[nearest]).astype(np.int8)
    sources = listing(
        (f"{name} (from {old[i][0]})" for name, i in zip(new, nearest, strict=True)), 20
    )
    notify(
        f"the table lacks some segments, which get their features by the IPA: {sources}; "
        "add their rows to choose them yourself"
    )
    return Inventory((*table.segments, *new), table.features, np.vstack([table.values, rows]))


def _counterparts(
    own_names: Sequence[str], own: Array, ipa_names: Sequence[str], ipa: Array
) -> tuple[Array, Array]:
    """For each of a table's features, the IPA's that agrees best, and whether that is well enough.

    `own` and `ipa` are the (segments, features) values of the same segments.
    """
    agreement = ((own[:, :, None] > 0) == (ipa[:, None] > 0)).mean(axis=0)  # (own, IPA features)
    # Two features that are seldom + agree by chance, unless they share a segment or a name.
    alike = np.array([[b.startswith(a.lower()[:3]) for b in ipa_names] for a in own_names])
    agreement *= ((own > 0).T @ (ipa > 0)) | alike
    return (agreement + _NAME_BONUS * alike).argmax(axis=1), agreement.max(axis=1) >= _AGREEMENT


def with_allophones(encoding: Encoding, underlying: Array) -> Encoding:
    """The encoding in which a diacritic that only outputs have may stand on like segments too.

    Pairs with ã and ĩ are then no bar to a ũ that they happen to lack.

    Args:
        encoding: One with the automatic features.
        underlying: (labels,) Whether the inputs have each segment.
    """
    table, hosts = encoding.inventory, defaultdict(list)
    if not standins.is_phonetic(table):
        return encoding
    plain = {normalize("NFD", s.base): i for i, s in enumerate(table.parsed, 1) if underlying[i]}
    for letters in (normalize("NFD", segment.base) for segment in table.parsed):
        is_marked = category(letters[-1]) in _DIACRITICS  # and so not the ʃ of tʃ
        if letters not in plain and letters[:-1] in plain and is_marked:
            hosts[letters[-1]].append(plain[letters[:-1]])
    kinds = table.vowels + 2 * (table.feature("sonorant") > 0)  # (labels,) the major class
    wanted = (
        Segment.of(normalize("NFC", letters + mark))
        for mark, labels in hosts.items()
        for letters, label in plain.items()
        if kinds[label] in kinds[labels] and mark not in letters
    )
    new = [s for s in wanted if s.base not in table.by_base and standins.possible(table, s)]
    return encoding.with_stand_ins(standins.StandIns.of(table, new)) if new else encoding
