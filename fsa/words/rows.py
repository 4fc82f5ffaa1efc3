"""Words on their way through a model. Each keeps its row, and says what was done with it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, quote, tally
from fsa.segments.segment import Segment
from fsa.segments.standins import is_phonetic
from fsa.tables import NOTES, Columns, frame
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.profile import SCRIPTS, SPACE, Profile
from fsa.words.reader import WordReader, as_arpabet, non_strings
from fsa.words.segmenter import Segmenter
from fsa.words.spacing import is_in_parts

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pandas import DataFrame

_CAUSES, _PLACES = 10, 100  # in the one message; the column `problem` has them all


def prepared(words: Iterable[str], reader: WordReader) -> Lexicon:
    """Words as a reader takes them, one for each row. What was given stays in `typed`.

    A cell with variants gives its first, and one that is no word gets an entry in `problems`.
    """
    given = as_lexicon(words)
    if given.typed is not None:
        return given
    lexicon, problems = given, dict(given.problems)
    if given.text is None:
        others = non_strings(given.words)
        problems |= others
        lexicon = replace(given, words=["" if i in others else w for i, w in enumerate(given)])
    texts = lexicon.words
    several = lexicon.variants(reader.inventory.segments)
    firsts = list(texts) if several or problems else []
    for index, variants in several.items():
        firsts[index] = variants[0]
        if len(variants) > 1 and "/".join(variants) == given.words[index]:
            cause = f"{quote(given.words[index])} may be several words; give each a row"
            problems.setdefault(index, cause)
    if listed := [i for i, variants in several.items() if len(variants) > 1 and i not in problems]:
        said = "only the first variant is used, unless `with_variants` gives each a row"
        lexicon.tell_of(listed, "variants", lambda _, places: f"{said}: {places}")
    for index in problems:
        firsts[index] = ""
    lexicon = replace(
        lexicon,
        words=firsts or texts,
        typed=given.words,
        problems=problems,
        changed=frozenset(several),
    )
    lexicon = retold(lexicon, reader)
    if lexicon.is_ipa and reader.from_ipa:  # so that `bit` is the word *beat*
        words = [f"/{word}/" if _is_plain(word) else word for word in lexicon]
        lexicon = replace(lexicon, words=words)
    return lexicon


def _is_plain(word: str) -> bool:
    return word.isascii() and word.islower() and " " not in word and word[0] not in "/["


def retold(lexicon: Lexicon, reader: WordReader) -> Lexicon:
    """Words whose user has said how they are written, rewritten in a reader's own signs."""
    written, inventory = lexicon.written, reader.inventory
    knows_ipa = reader.from_ipa or inventory.signs or is_phonetic(inventory)
    told = (lexicon if knows_ipa else replace(lexicon, written=None)).told
    told = told.without(dict(told.rows.items() & reader.profile.diphthongs.items()))
    if written == "ipa" and not reader.from_ipa and inventory.signs:
        told = Profile({sound: sound for sound in map(_letters, inventory.signs)}) | told
    is_ipa = lexicon.is_ipa or written == "ipa"
    plain = replace(lexicon, profile=None, readings=Profile(), is_ipa=is_ipa)
    gives_arpabet = reader.from_ipa and told and all(map(str.isupper, told.rows.values()))
    if written == "arpabet" or gives_arpabet:
        words = as_arpabet(lexicon.words, Profile.shipped("arpabet") | told)
    elif told:
        is_whole = lexicon.profile is not None or written in (*SCRIPTS, "ipa")
        words = _rewritten(lexicon.words, told, is_whole, reader, lexicon.is_ipa)
    else:
        return plain
    pairs = enumerate(zip(lexicon.words, words, strict=True))
    changed = {i for i, (old, new) in pairs if old.replace(" ", "") != new.replace(" ", "")}
    return replace(plain, words=words, written=None, changed=lexicon.changed | changed)


def _rewritten(
    words: Sequence[str], told: Profile, is_whole: bool, reader: WordReader, is_ipa: bool
) -> list[str]:
    """The words by the user's rows, and by the model's too unless those are a whole alphabet."""
    own = reader.profile if not is_whole else Profile({}, reader.profile.notations)
    spaces = told.rows.get(SPACE)
    if reader.from_ipa:
        sounds = Segmenter(reader.tokens.is_nucleus, spaced=False, profile=told).cut(words)
        spelled = (word.replace(" ", "") for word in sounds.batch.spell(sounds.names))
        return [
            f"/{new}/"
            if new and (is_whole or reader.translates(f"/{old}/" if is_ipa else old))
            else old
            for old, new in zip(words, spelled, strict=True)
        ]
    result = list(words)
    in_parts = [spaces not in (None, SPACE) or (spaces is None and is_in_parts(w)) for w in words]
    for is_phrase in False, True:
        rows = [index for index, found in enumerate(in_parts) if found == is_phrase]
        if rows:
            other = replace(reader, profile=own | told, spaced=not is_phrase)
            sounds = other.cut([words[index] for index in rows], by_names=False)
            names = [_in_own_sign(name, reader) for name in sounds.names]
            for index, word in zip(rows, sounds.batch.spell(names), strict=True):
                result[index] = word
    return result


def _letters(name: str) -> str:
    return Segment.of(name).letters


def _in_own_sign(name: str, reader: WordReader) -> str:
    segment, inventory = Segment.of(name), reader.inventory
    if inventory.signs and (labels := inventory.by_base.get(segment.base)):
        return replace(segment, letters=inventory.parsed[labels[0] - 1].letters).name
    return name


def results(
    lexicon: Lexicon,
    columns: Columns,
    problems: Mapping[int, str],
    respelled: Sequence[tuple[Array, Sequence[str]]] = (),
    owners: Array | None = None,
    name: str = "word",
) -> DataFrame:
    """The table of a model's results, in which a word that cannot be read has empty cells.

    Args:
        lexicon: The words, as `prepared` gave them.
        columns: The results, with anything in the rows of the `problems`.
        problems: Under the index of each word that the model cannot read, the cause and the cure.
        respelled: The indices of some words, and the segments that were used for each.
        owners: Each row's word, unless each word has one row.
        name: The heading of the words.

    Returns:
        The words, the user's other columns and the results, under the caller's index. If any row
        has one, then `transcription`, `found` and `problem`.
    """
    problems = report(lexicon, problems)
    typed = lexicon.words if lexicon.typed is None else lexicon.typed

    def spread(cells: Sequence[Any]) -> Sequence[Any]:
        return cells if owners is None else np.fromiter(cells, object).take(owners).tolist()

    if problems:
        is_bad = np.isin(np.arange(len(lexicon)) if owners is None else owners, list(problems))
        columns = {key: _emptied(cells, is_bad) for key, cells in columns.items()}
        typed = [word if isinstance(word, str) else "" for word in typed]
    unread = np.array(list(problems), np.intp)
    blanks, causes = (unread, [""] * len(unread)), (unread, list(problems.values()))
    sources = np.array(list(lexicon.sources), np.intp), list(lexicon.sources.values())
    notes: dict[str, Sequence[tuple[Array, Sequence[str]]]] = {
        "transcription": [*respelled, blanks],
        "found": [sources],
        "problem": [causes],
    }
    for key, filled in notes.items():
        if any(any(texts) for _, texts in filled):
            cells = np.full(len(lexicon), "", object)
            for indices, texts in filled:
                cells[indices] = np.fromiter(texts, object, len(texts))
            if any(listed := cells.tolist()):
                columns = columns | {key: spread(listed)}
    taken = {name, *columns, *NOTES}
    kept = lexicon.other_columns.items()
    own = {f"{key} (file)" if key in taken else key: spread(cells) for key, cells in kept}
    index = lexicon.index if lexicon.index is None or owners is None else lexicon.index[owners]
    return frame({name: spread(typed), **own, **columns}, index, (name, *NOTES))


def with_empty_rows(owners: Array, columns: Columns, words: Iterable[int]) -> tuple[Array, Columns]:
    """Each row's word and the columns, in order, with an empty row for some more words."""
    empty = np.fromiter(words, np.intp)
    owners = np.append(owners, empty)
    order, filled = np.argsort(owners, kind="stable"), {}
    for name, cells in columns.items():
        if isinstance(cells, list):
            filled[name] = np.array(cells + [""] * len(empty), object)[order].tolist()
        else:
            filled[name] = (np.append(cells, empty * np.nan) if len(empty) else cells)[order]
    return owners[order], filled


def report(lexicon: Lexicon, problems: Mapping[int, str]) -> dict[int, str]:
    """All the words' problems, which one notice lists. If no word can be read, that is an error."""
    problems = dict(sorted({**problems, **lexicon.problems}.items()))
    if problems and len(problems) == len(lexicon) and not lexicon.is_part:
        raise lexicon.error(0, problems[0])
    unit = "line" if lexicon.lines else "word"

    def wording(found: Counter[tuple[int, str]]) -> str:
        places = defaultdict(list)
        for place, cause in sorted(found):
            places[cause].append(place)
        listed = [f"  {unit} {listing(some, _PLACES)}: {cause}" for cause, some in places.items()]
        rest = sorted(place for some in list(places.values())[_CAUSES:] for place in some)
        more = [f"  {unit} {listing(rest, _PLACES)}: see the column problem"] if rest else []
        source = f"{lexicon.source}: " if lexicon.source else ""
        rows = "its row is" if len(found) == 1 else "their rows are"
        said = f"{source}{len(found):,} of the words cannot be read, and {rows} empty"
        return "\n".join([said, *listed[:_CAUSES], *more])

    if problems:
        found = Counter((lexicon.place(index), cause) for index, cause in problems.items())
        tally(f"problems in {lexicon.source}", found, wording)
    return problems


def _emptied(cells: Any, is_bad: Array) -> Any:
    if isinstance(cells, list):
        return ["" if bad else text for text, bad in zip(cells, is_bad.tolist(), strict=True)]
    return np.where(is_bad, np.nan, cells)
