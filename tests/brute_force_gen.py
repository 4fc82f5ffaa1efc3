"""GEN by brute force: every correspondence and every parse, with marks counted on the text."""

import re
from itertools import product

import fsa

FEATURES = {
    "a": "+syllabic +sonorant +voice",
    "t": "-syllabic -sonorant -voice",
    "d": "-syllabic -sonorant +voice",
}
TABLE = fsa.Inventory.of(FEATURES)
VOICINGS = {"a": "a", "t": "td", "d": "td"}


def correspondences(word, names, insertions):
    """Tuples of (kind, input, output). No deletion directly follows an insertion."""
    changes = VOICINGS if "Ident[voice]" in names else {s: s for s in FEATURES}

    def grow(rest, left, inserted):
        steps = [("insert", "", s) for s in FEATURES] if left and "Dep" in names else []
        if not rest:
            yield ()
        else:
            steps += [("keep", rest[0], s) for s in changes[rest[0]]]
            steps += [("delete", rest[0], "")] * ("Max" in names and not inserted)
        if rest[1:] and "Linearity" in names:
            swaps = product(changes[rest[1]], changes[rest[0]])
            steps += [("swap", rest[:2], a + b) for a, b in swaps]
        if rest[1:] and "Uniformity" in names and (rest[0] == "a") == (rest[1] == "a"):
            steps += [("fuse", rest[:2], s) for s in sorted({*rest[:2]})]
        for step in steps:
            inserts = step[0] == "insert"
            later = grow(rest[len(step[1]) :], left - inserts, inserts)
            yield from ((step, *more) for more in later)

    return grow(word, insertions, False)


def syllabified(way, names):
    """The parses of a correspondence's output."""
    text = "".join(output for *_, output in way)
    if not {"Onset", "NoCoda", "*Complex", "*VoicedCoda"} & set(names) or not text:
        return [text]
    cuts = product(["", "."], repeat=len(text) - 1)
    parses = ("".join(map("".join, zip(text, [*cut, ""], strict=True))) for cut in cuts)
    parses = [p for p in parses if all(s.count("a") == 1 for s in p.split("."))]
    if "Onset" not in names:
        parses = [p for p in parses if not re.search(r"[td]\.a", p)]
    if "*Complex" not in names:
        size = len(re.match("[td]*", text)[0])
        if size > 1 and any(kind not in ("keep", "fuse") for kind, *_ in way[:size]):
            return []
        parses = [p for p in parses if not re.search(r"\.[td]{2}", p)]
    return parses


def _changed(way):
    read = {"keep": lambda i: i, "swap": lambda i: i[::-1], "fuse": lambda i: i}
    pairs = (zip(read[k](i), o * 2, strict=False) for k, i, o in way if k in read)
    return sum(a != b for some in pairs for a, b in some)


def _matches(pattern):
    return lambda way, parse: len(re.findall(pattern, parse))


def _edits(kind):
    return lambda way, parse: sum(step[0] == kind for step in way)


MARKS = {
    "Max": _edits("delete"),
    "Dep": _edits("insert"),
    "Linearity": _edits("swap"),
    "Uniformity": _edits("fuse"),
    "Ident[voice]": lambda way, parse: _changed(way),
    "Onset": _matches(r"(?:^|\.)a"),
    "NoCoda": _matches(r"[td](?=\.|$)"),
    "*Complex": _matches(r"[td]{2,}"),
    "*VoicedCoda": _matches(r"d(?=[td]*(?:\.|$))"),
    "*CC": _matches(r"[td](?=\.?[td])"),
    "*VV": _matches(r"a(?=\.?a)"),
    "*FinalVoice": _matches(r"d$"),
    "Agree[voice]": _matches(r"t(?=\.?d)|d(?=\.?t)"),
}


def candidates(word, names, insertions=0):
    """(output, marks) for each parse of each correspondence."""
    return [
        (parse or "∅", tuple(MARKS[name](way, parse) for name in names))
        for way in correspondences(word, names, insertions)
        for parse in syllabified(way, names)
    ]


def footings(size):
    """Lists of feet, each its first syllable, its last, its head and its stress mark."""

    def feet(first):
        if first >= size:
            yield []
            return
        yield from feet(first + 1)
        for last in range(first, min(first + 2, size)):
            for head in {first, last}:
                yield from ([(first, last, head), *rest] for rest in feet(last + 1))

    for some in feet(0):
        for main in some:
            yield [(*foot, "ˈ" if foot == main else "ˌ") for foot in some]


def footed(word):
    """Each parse of a word of L and H, with its marks by the constraints' names."""
    end = len(word) - 1
    for feet in footings(len(word)):
        heads, parts = [foot[2] for foot in feet], list(word)
        for first, last, head, mark in feet:
            parts[head] = mark + parts[head]
            parts[first] = "(" + parts[first]
            parts[last] += ")"
        main = next(foot for foot in feet if foot[3] == "ˈ")
        yield (
            ".".join(parts),
            {
                "WSP": sum(s == "H" and i not in heads for i, s in enumerate(word)),
                "SWP": sum(word[head] == "L" for head in heads),
                "FootNonFinal": sum(head == last for _, last, head, _ in feet),
                "Iamb": sum(head != last for _, last, head, _ in feet),
                "Trochee": sum(head != first for first, _, head, _ in feet),
                "Parse": len(word) - sum(last - first + 1 for first, last, *_ in feet),
                "FtBin": sum(first == last and word[first] == "L" for first, last, *_ in feet),
                "FtBin-σ": sum(first == last for first, last, *_ in feet),
                "WordFootLeft": feet[0][0] > 0,
                "WordFootRight": feet[-1][1] < end,
                "MainLeft": main[0],
                "MainRight": end - main[1],
                "AllFeetLeft": sum(foot[0] for foot in feet),
                "AllFeetRight": sum(end - foot[1] for foot in feet),
                "NonFinality": feet[-1][1] == end,
                "*FinalStress": end in heads,
                "*Clash": sum(head + 1 in heads for head in heads),
                "*Lapse": sum(i not in heads and i + 1 not in heads for i in range(end)),
            },
        )
