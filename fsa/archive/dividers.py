"""Turns the data of a version 1 divider, which was text, into tries and families of cues.

Its strings had one private-use character for each segment, whose low ten bits are the label.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

import numpy as np

from fsa.arrays import Array

_LABEL_BITS = 0x3FF
_ANSWERS = {"False": 1, "True": 2, "no onset": 1, "an onset": 2, "-": 1, "0": 2, "+": 3}
_CODAS = {"consonants in the coda": r", codas (\d+)", "out of": r" of (\d)"}
_STRESSES = {"stress": r"stress (\d)", "next stress": r"-(\d)"}
_TENSE, _ONSET = {"tense": ", tense (.)"}, {"an onset": ", (.. onset)"}
_MANNERS = {"coda's manners": r"manners ([^.]*)\.", "onset's manners": "([^,]*)"}
_VOWEL = {"vowel": "vowel (.)"}
# For each family, its views, and the part of a cue's name that holds the answer to each.
_FAMILIES = (
    _STRESSES | _CODAS,
    _STRESSES | _TENSE | _CODAS,
    _STRESSES | {"word-initial vowel": r", word-initial vowel (\w+)"} | _CODAS,
    _MANNERS,
    _MANNERS | _TENSE | {"before stress": r", before stress (\w+)"},
    _VOWEL | {"coda's manners": r", manners ([^.]*)\.", "onset's first manner": "(.?)"},
    {"coda": r"cluster ([^.]*)\.", "onset": "(.*)"},
    {"coda": r"coda (.*)\."},
    {"onset": r"onset \.(.*)"},
    _VOWEL | _CODAS,
    {"next vowel": "next vowel (.)"} | _ONSET,
    {"rime": r"rime (.*)\."},
    {"body": r"body \.(.*)"},
    {"segments from the next vowel on": r"segments from the next vowel on (\d)"} | _ONSET,
    {"left part": r"left part (.*)\."},
    {"right part": r"right part \.(.*)"},
)


def divider_of_version_1(fields: dict[str, Any], blobs: list[bytes]) -> dict[str, Any]:
    """A divider's fields, with the same cues and weights in the present form."""
    names = fields.pop("cue_names")
    if fields["cues"] is None:
        return fields
    old = fields["cues"]["fields"]
    order = [number for number, name in enumerate(names) if name[0] == "~"]
    graded, families = [names[number][1:] for number in order], []
    for views in _FAMILIES:
        pattern = re.compile("".join(views.values()))
        matches = {i: match for i, name in enumerate(names) if (match := pattern.fullmatch(name))}
        answers = [
            np.array([n for match in matches.values() for n in (*_labels(view, match[group]), 0)])
            for group, view in enumerate(views, 1)
        ]
        order += matches
        if matches:
            families.append(_record("cue family", views=list(views), answers=answers))
    if sorted(order) != list(range(len(names))):
        raise ValueError("there is no such cue")
    keys = blobs[old["keys"]["array"]].decode("utf-16-le").split("\n")
    counts = _counts(dict(zip(keys, _array(old["counts"], blobs).tolist(), strict=False)))
    cues = _record(
        "cues",
        inventory=old["inventory"],
        counts=counts,
        edges=np.zeros(0),
        graded=graded,
        families=families,
        syllabic=[],
    )
    return fields | {"cues": cues, "cue_weights": _array(fields["cue_weights"], blobs)[order]}


def _labels(view: str, answer: str) -> list[int]:
    if view in ("tense", "before stress", "word-initial vowel", "an onset"):
        return [_ANSWERS[answer]]
    if answer.isdigit():
        # Label 0 is the boundary, so a number that can be 0 is stored as one more.
        return [int(answer) if view == "segments from the next vowel on" else int(answer) + 1]
    return [ord(character) & _LABEL_BITS for character in answer]


def _counts(counts: dict[str, int]) -> dict[str, Any]:
    """Each key is a letter that says what was counted, and then the string."""
    tagged: dict[str, dict[str, int]] = defaultdict(dict)
    for key, count in counts.items():
        tagged[key[:1]][key[1:]] = count
    return _record(
        "lexicon counts",
        beginnings=_trie(1, words=tagged["o"] | tagged["b"]),
        endings=_trie(-1, words=tagged["c"] | tagged["r"]),
        prefixes=_trie(1, stem=tagged["w"], affixed=tagged["p"], longer=tagged["P"]),
        suffixes=_trie(-1, stem=tagged["w"], affixed=tagged["s"], longer=tagged["S"]),
        **dict.fromkeys(("clusters", "onward", "backward", "pairs"), _trie(1)),
        segments=np.zeros(0),
        shares={"mapping": {"words": counts.get("n", 0)}},
    )


def _trie(step: int, **columns: dict[str, int]) -> dict[str, Any]:
    strings = {string[::step] for column in columns.values() for string in column}
    prefixes = {string[:end] for string in strings for end in range(len(string))} | strings | {""}
    ordered = sorted(sorted(prefixes), key=len)  # breadth first, as a `Trie` numbers its states
    states = {prefix: state for state, prefix in enumerate(ordered, 1)}
    counts = {name: np.zeros(len(states) + 1, np.int32) for name in columns}
    for name, column in columns.items():
        counts[name][[states[string[::step]] for string in column]] = list(column.values())
    sources = np.array([states[prefix[:-1]] for prefix in ordered[1:]], int)
    return _record(
        "trie",
        degrees=np.bincount(sources, minlength=len(states) + 1).astype(np.uint16),
        labels=np.array([ord(prefix[-1]) & _LABEL_BITS for prefix in ordered[1:]], np.uint16),
        counts={"mapping": counts},
    )


def _record(kind: str, **fields: Any) -> dict[str, Any]:
    return {"kind": kind, "fields": fields}


def _array(stored: dict[str, Any], blobs: list[bytes]) -> Array:
    return np.frombuffer(blobs[stored["array"]], stored["dtype"])
