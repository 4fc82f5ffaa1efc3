"""Chooses how a training list is read, and the features of its segments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from fsa.errors import InputError, listing, located, notify, plural, quote
from fsa.files import PathLike
from fsa.formats.alphabets import alphabet_of
from fsa.formats.features import read_features
from fsa.formats.grammars import read_rules
from fsa.formats.profiles import account, printed
from fsa.margins import MOST
from fsa.notation.allophony import Rule
from fsa.notation.encoding import Encoding
from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import NAMED_FEATURES, ipa_features, is_ipa
from fsa.segments.segment import Segment
from fsa.segments.supplements import is_whole, overridden, with_prosody
from fsa.sheets.cells import mostly
from fsa.tables import frame
from fsa.words.equivalents import list_notations
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
from fsa.words.reader import WordReader, as_arpabet
from fsa.words.rows import retold
from fsa.words.survey import Survey

if TYPE_CHECKING:
    from pandas import DataFrame

Features = Inventory | Encoding | PathLike | None
Rules = Sequence[Rule] | PathLike | None
NOT_IPA = 0.25
"""Past this share of the segments, what is not IPA is another transcription and no slip."""
MOST_TONES = 300
"""With more, the digits only number the segments."""
TONELESS = 0.1
"""With this share of toneless words, having no tone is part of the language or of the list."""


def feature_table(
    words: Lexicon | Iterable[str],
    features: Inventory | PathLike | None = None,
    *,
    counts: bool = False,
) -> DataFrame:
    """The feature table that a fit to these words would use, ready to edit and pass back.

    Args:
        words: The training words.
        features: A table of your own, which may cover only some segments or some features.
        counts: Add a last column, `count`, of how often each segment occurs.

    Returns:
        `segment`, then a column of `+`, `-` and `0` for each feature.

    Example:
        >>> fsa.feature_table(["ˈka", "ta"])[["segment", "dorsal", "stress"]].values.tolist()
        [['a', '+', '-'], ['k', '+', '0'], ['t', '-', '0'], ['ˈa', '+', '+']]
    """
    lexicon, encoding = with_encoding(words, features)
    table, columns = encoding.inventory, feature_columns(encoding.inventory)
    found = np.bincount(encoding.segments(lexicon).labels, minlength=len(table) + 1)[1:]
    return frame(columns | {"count": found} if counts else columns)


def feature_columns(table: Inventory) -> dict[str, Any]:
    """`segment`, then a column of `+`, `-` and `0` for each feature."""
    signs = np.array(["0", "+", "-"])[table.values[1:].T].tolist()
    return {"segment": list(table.segments)} | dict(zip(table.features, signs, strict=True))


def profile_table(
    words: Lexicon | Iterable[str], features: Inventory | PathLike | None = None
) -> DataFrame:
    """The orthography profile that a fit to these words would use, ready to edit and pass back.

    Args:
        words: The training words.
        features: A feature table of your own, whose segments the profile keeps apart.

    Returns:
        `Grapheme`, `IPA` and `count`. The rows that change a sign come first. Those with a count
        of 0 are for words that are scored later.

    Example:
        >>> fsa.profile_table(["yaka", "moyo"]).values.tolist()[:2]
        [['y', 'j', 2], ['a', 'a', 2]]
    """
    given = trainable(Lexicon.of(words), _table(features))
    lexicon, encoding = with_encoding(given, features, needed=False)
    return frame(printed(given, encoding.reader, encoding.segments(lexicon)))


def with_encoding(
    words: Lexicon | Iterable[str],
    features: Features = None,
    syllables: bool = False,
    rules: Rules = None,
    *,
    binary: bool = False,
    needed: bool = True,
) -> tuple[Lexicon, Encoding]:
    """Training words, respelled in their segments' names, and the encoding that reads them.

    Args:
        words: The words as they came.
        features: The user's feature table, or an encoding that has been chosen already.
        syllables: Whether consonants are to be told apart as onsets and codas.
        rules: Allophone rules, or a file of them.
        binary: Prefer a shipped table that has no zeros.
        needed: Whether the model needs features. If not, any transcription will do.

    Returns:
        The words, whose `written` says what they were found to be in, and the encoding.
    """
    if isinstance(features, Encoding):
        return retold(trainable(Lexicon.of(words), features.inventory), features.reader), features
    table = _table(features)
    lexicon = trainable(Lexicon.of(words), table)
    with located(lexicon.source), lexicon.locating():
        shipped = _shipped(lexicon, table, binary, needed)
        lexicon, reader = shipped or _surveyed(lexicon, table, needed)
    lexicon = replace(lexicon, profile=None, readings=Profile())
    encoding = Encoding(reader, syllables)
    if not isinstance(rules, list | tuple | None):
        rules = read_rules(str(rules), encoding.symbols)
    return lexicon, replace(encoding, rules=tuple(rules or ()))


def trainable(lexicon: Lexicon, table: Inventory | None = None) -> Lexicon:
    """A list with a word for each variant, and without the rows that hold none, which it lists."""
    if lexicon.refusal:
        raise InputError(lexicon.refusal[0], lexicon.source, lexicon.refusal[1])
    with lexicon.locating():
        WordReader.check_text(lexicon.words)
    if problems := lexicon.problems:
        if len(problems) == len(lexicon):
            raise lexicon.error(*min(problems.items()))
        causes = Counter(problems.values()).most_common(3)
        rows = ((cause, [i for i in problems if problems[i] == cause]) for cause, _ in causes)
        said = "; ".join(f"{lexicon.places(some, 10)} ({c.partition(';')[0]})" for c, some in rows)
        empty = plural(len(problems), "row holds no word, and is", "rows hold no word, and are")
        notify(f"{lexicon.source}: {empty} left out: {said}")
        lexicon = lexicon.take(index for index in range(len(lexicon)) if index not in problems)
    return lexicon.with_variants(table.segments if table else ())


def _table(features: Inventory | PathLike | None) -> Inventory | None:
    return features if isinstance(features, Inventory | None) else read_features(features)


def _shipped(
    lexicon: Lexicon, table: Inventory | None, binary: bool, needed: bool
) -> tuple[Lexicon, WordReader] | None:
    """The reader for words, or a table, in a transcription whose tables are shipped."""
    if lexicon.written not in (None, "arpabet"):
        return None
    names = set(" ".join(lexicon.words).replace(".", " ").split())
    alphabet = alphabet_of(names, is_sure=lexicon.written == "arpabet", any_case=table is None)
    if alphabet is None:
        return None
    told = Profile({sign: sound for sign, sound in lexicon.told.rows.items() if sign != sound})
    variants = Profile.shipped("arpabet") if table is None else Profile()
    is_lower = mostly(sum(map(str.islower, names)), len(names))
    if is_lower or told or not names.isdisjoint(variants.rows):
        used = {g: sound for g, sound in variants.rows.items() if {g, g.lower()} & names}
        told = Profile(used) | told
        lexicon = replace(lexicon, words=as_arpabet(lexicon.words, told, not is_lower))
        names = set(" ".join(lexicon.words).replace(".", " ").split())
        rows = listing(map(" → ".join, told.rows.items()))
        notify(f"read as ARPAbet, with {rows}" if rows else "read as ARPAbet")
    own = alphabet.table(names, binary)
    if table is None and not needed and not names <= own.labels.keys():
        return None
    if table is not None and not is_whole(table, names, own.features):
        notify("the table adds to the shipped one, whose values hold where it is silent")
        table = overridden(own, table)
    if table is not None and own.has_stress and not table.has_stress:
        notify("the table has no stress digits, so those of the words are ignored")
    reader = WordReader(table or own, "open", from_ipa=alphabet.from_ipa, profile=told)
    return replace(lexicon, written=None), reader


def _surveyed(
    lexicon: Lexicon, table: Inventory | None, needed: bool
) -> tuple[Lexicon, WordReader]:
    """The reader for words in the IPA, or in a transcription of the user's own."""
    survey = Survey.of(lexicon, table, needed)
    profile, written, spaced = survey.proposal
    segments = list(map(Segment.of, survey.names))
    not_ipa = [not is_ipa(segment.base) for segment in segments]
    in_ipa = survey.counts[not_ipa].sum() <= NOT_IPA * survey.counts.sum()
    in_ipa &= len({segment.tone for segment in segments}) <= MOST_TONES
    # Features are found for the IPA, and the segments then get their user's signs back.
    table = survey.table and replace(survey.table, segments=survey.table.sounds, signs={})
    is_automatic = in_ipa and (table is None or not is_whole(table, survey.names, NAMED_FEATURES))
    if is_automatic:
        inventory = _automatic([*survey.names, *(table.segments if table else ())])
        if written != "symbols":
            inventory = _with_toned_nuclei(inventory, survey)
        if table is not None:
            inventory = overridden(inventory, table)
    elif table is not None:
        inventory = with_prosody(table, survey.names)
    elif needed or (not spaced and written != "spelling" and "".join(survey.names).isascii()):
        raise _neither(survey, not_ipa)
    else:
        inventory = Inventory.of(survey.names)
    # In a spelling, or a transcription of the user's own, tt and tː need not be alike.
    if in_ipa and written != "spelling":
        usual = list_notations(survey.names, survey.batch.without(len(survey.names) + 1))
        profile = _with_notations(profile, usual, survey.uses)
    signed = survey.in_own_signs(inventory)
    own = dict(zip(inventory.segments, signed.segments, strict=True))
    names = [own.get(name, name) for name in survey.names]
    account(survey, names, not_ipa if is_automatic else None, inventory is not table)
    tone = _tone_reading(survey, segments)
    words = survey.batch.spell([*names, ipa.SYLLABLE_MARK])
    lexicon = replace(
        survey.lexicon, words=words, written=written if written == "spelling" else None
    )
    return lexicon, WordReader(signed, "open", tone, spaced=spaced, profile=profile)


def _tone_reading(survey: Survey, segments: list[Segment]) -> Literal["written", "open", "ignored"]:
    """What a scored word with no tone means. It is open if nearly all training words have one."""
    if "tone" in survey.lexicon.ignored:
        return "ignored"
    toned = survey.words_with([bool(segment.tone) for segment in segments])
    return "open" if len(toned) > (1 - TONELESS) * len(survey.lexicon) else "written"


def _automatic(names: list[str]) -> Inventory:
    """Hayes's features, with those of stress and tone."""
    names = list(dict.fromkeys(names))
    letters = tuple(dict.fromkeys(Segment.of(name).letters for name in names))
    return with_prosody(ipa_features(letters), names).subset(sorted(names))


def _with_toned_nuclei(inventory: Inventory, survey: Survey) -> Inventory:
    """A consonant that bears a tone, with no vowel before it to do so, is a nucleus: `l v4`."""
    column = inventory.features.index("syllabic")
    labels = np.array([0, *map(inventory.labels.__getitem__, survey.names), 0])[survey.batch.labels]
    values = inventory.values.copy()
    for label, segment in enumerate(inventory.parsed, 1):
        if segment.tone and values[label, column] < 0 and is_ipa(segment.base):
            before = inventory.values[labels[np.flatnonzero(labels == label) - 1], column]
            if MOST.says((before > 0).sum(), len(before)) is not True:
                values[label, column] = 1
    return replace(inventory, values=values)


def _with_notations(profile: Profile, usual: dict[str, str], counts: Counter[str]) -> Profile:
    """The profile with a list's notations. A row that only repeats one, and is unused, goes."""
    rows = dict(profile.rows)
    notations = {**profile.notations, **usual}
    for form, sound in list(notations.items()):
        grapheme = form.replace(" ", "")
        if rows.get(grapheme) == sound and not counts[grapheme]:
            del rows[grapheme]
    return Profile(rows, {f: s for f, s in notations.items() if " " in f or f not in rows})


def _neither(survey: Survey, not_ipa: list[bool]) -> InputError:
    signs = [
        name.replace("\u0329", "")
        for name, is_odd in zip(survey.names, not_ipa, strict=True)
        if is_odd
    ]
    cure = (
        "name their alphabet with `written`, or give `profile` or a feature table with `features`"
    )
    if not survey.proposal.spaced:
        cure += "; or put spaces between the segments, or choose another `column`"
    names = listing(map(quote, signs)) or "these segments"
    cause = f"no features are known for {names}: the words are neither ARPAbet nor IPA; {cure}"
    return survey.lexicon.error(int(next(iter(survey.words_with(not_ipa)), 0)), cause)


def name_indistinct(inventory: Inventory, features: list[str] | None = None) -> None:
    """Tell the user which segments the features cannot tell apart."""
    if groups := inventory.indistinct(features):
        named = listing((" = ".join(group) for group in groups), 20)
        notify(f"the features cannot tell these segments apart, so they score alike: {named}")
