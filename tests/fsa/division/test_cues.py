"""Every cue's value, against its definition worked out on plain strings."""

import re
from collections import Counter
from functools import cache
from math import log, log1p, sqrt

import numpy as np
import pytest

import fsa
import maxent
from fsa.division.families import VIEWS, CueIndex, Scope
from fsa.division.sounds import SONORITIES, Sounds
from fsa.division.values import Values
from fsa.formats.inventories import with_encoding
from fsa.words.batch import Batch
from helpers import ROOT

# One character for each segment. A capital vowel is stressed, and ō and ŧ are long.
IPA = {"A": "ˈa", "I": "ˈɪ", "ō": "oː", "ŧ": "tː", "ṇ": "n̩"}
VOWELS, LEVELS = "aAɪIiōṇ", ("ptdkŧʔ", "sf", "nŋ", "l", "r", "j", "aAɪIiōṇ")
PLACES = {"ʔ": 0, "p": 1, "f": 1, "k": 4, "ŋ": 4, "j": 4} | dict.fromkeys("tdŧsnlr", 2)


def made_up_words():
    random = np.random.default_rng(0)
    onsets = ["", "", *"ptdksfnlrj", "pr", "tl", "st", "sl", "str", "nj", "nd", "tt"]
    codas = ["", "", "", "", *"tdsfnŋlrjŧ", "nt", "tr", "nts"]
    stems = ["".join(map(random.choice, (onsets, list("aaAɪIiōṇ"), codas))) for _ in range(160)]
    pairs = [stems[i] + stems[j] for i, j in random.integers(40, size=(250, 2))]
    pairs += [stem + suffix for stem in stems[:50] for suffix in ("at", "ni")]
    return sorted({"taʔa", *stems, *pairs, *(pair + "at" for pair in pairs[:60])})


def plain(text):
    return text.replace("A", "a").replace("I", "ɪ")


def spaced(word):
    return " ".join(IPA.get(character, character) for character in word)


def nuclei(word):
    return [i for i, character in enumerate(word) if character in VOWELS]


def sonority(character):
    return next(level for level, members in enumerate(LEVELS) if character in members)


WORDS = made_up_words()
PLAIN = sorted({*map(plain, WORDS)})
N = len(WORDS)
BEGIN = Counter(w[: nuclei(w)[0] + more] for w in WORDS for more in (0, 1))
END = Counter(w[nuclei(w)[-1] + less :] for w in WORDS for less in (0, 1))
MEDIAL = [
    plain(w[a : b + 1]) for w in WORDS for a, b in zip(nuclei(w), nuclei(w)[1:], strict=False)
]
CLUSTERS = [m[1:-1] for m in MEDIAL]
ONSETS = [w[: nuclei(w)[0]] for w in WORDS]
ROLES = {
    "alone": Counter(c for c in CLUSTERS if len(c) == 1),
    "opens": Counter(c[0] for c in CLUSTERS if len(c) > 1),
    "closes": Counter(c[-1] for c in CLUSTERS if len(c) > 1),
    "begins": Counter(onset[:1] for onset in ONSETS),
    "follows": Counter("".join(onset[1:] for onset in ONSETS)),
}
TOKENS = Counter(plain("".join(WORDS)))
MODEL = maxent.fit_divisions([*map(spaced, WORDS)])
# The same fit, saved when there were more cues. Its file must keep giving their values.
SAVED = fsa.load(ROOT / "tests" / "models" / "divider-cues-3.fsa")
CUES, EDGES = MODEL.cues, SAVED.cues.counts.retired["edges"]


def rate(words):
    return log1p(words / N / 1e-4) / 5


def bias(consonant, role, other):
    return log((ROLES[role][consonant] + 2) / (ROLES[other][consonant] + 2)) / 3


@cache
def longer(part, step):
    return [
        w[::step][len(part) :][::step]
        for w in PLAIN
        if w != part and w[::step].startswith(part[::step])
    ]


def affixed(part, step):
    count = sum(len(rest) >= 3 and rest in PLAIN for rest in longer(part, step))
    return count * (count > 1)


@cache
def break_cues(left, coda, onset, right):
    cluster, rime, body = coda + onset, plain(left + coda), plain(onset + right)
    last, first = (left + coda)[-1], (onset + right)[0]
    levels, closed, many = [*map(sonority, onset)], bool(coda), len(onset) > 1
    rise = min(np.diff(levels)) if many else 0
    contact, rare = bool(coda and onset), BEGIN[onset] <= N / 1000
    vowels = sum(TOKENS[v] for v in VOWELS)
    fit = log((len(longer(rime, -1)) + 2) / (END[coda] * TOKENS[plain(left)] / vowels + 2)) / 3
    after = [m[len(rime)] for m in MEDIAL if m.startswith(rime)]
    before = [m[-len(body) - 1] for m in MEDIAL if m.endswith(body)]
    tails = [cluster[i:] for i in range(len(cluster) + 1)]
    s_cluster = many and first == "s" and levels[1] <= 2
    stress, next_stress = left in "AI", right in "AI"
    labels = [MODEL.inventory.labels[spaced(character)] for character in (first, last)]
    values = {
        "no onset": not onset,
        "complex onset": many,
        "onset of three or more": len(onset) > 2,
        "coda": closed,
        "complex coda": len(coda) > 1,
        "coda of three or more": len(coda) > 2,
        "complex onset after no coda": many and not coda,
        "log words with this onset": log1p(BEGIN[onset]) / 3,
        "log words with this coda": log1p(END[coda]) / 3,
        "log words with this body": log1p(BEGIN[onset + right]) / 3,
        "log words with this rime": log1p(END[left + coda]) / 3,
        "simple onset, by how often it begins words": (len(onset) == 1) * rate(BEGIN[onset]),
        "complex onset, by how often it begins words": many * rate(BEGIN[onset]),
        "simple coda, by how often it ends words": (len(coda) == 1) * rate(END[coda]),
        "complex coda, by how often it ends words": (len(coda) > 1) * rate(END[coda]),
        "complex onset, by how much more it begins words than stands between vowels": many
        * log((BEGIN[onset] + 0.5) / (sum(m[1:-1] == onset for m in MEDIAL) + 0.5))
        / 3,
        "illegal onset": not BEGIN[onset],
        "illegal coda": not END[coda],
        "rare onset": bool(onset) and rare,
        "onset that begins no word": bool(onset) and not BEGIN[onset],
        "coda that ends no word": closed and not END[coda],
        "maximal onset": onset == next(tail for tail in tails if BEGIN[tail]),
        "longest common onset": onset == next(tail for tail in tails if BEGIN[tail] > N / 1000),
        "coda, by how well it ends words with this vowel": closed * fit,
        "no coda, by how well this vowel ends words": (not coda) * fit,
        "edge grammar's penalty for the beginning": EDGES[0, labels[0], +next_stress] / 5,
        "edge grammar's penalty for the end": EDGES[1, labels[1], +stress] / 5,
        "simple onset that is rare in beginning words": len(onset) == 1 and rare,
        "velar nasal as onset, and rare in beginning words": onset == "ŋ",
        "glottalised consonant as a simple onset": onset == "ʔ",
        "simple onset that is rare in beginning words, by how much it closes clusters": (
            (len(onset) == 1 and rare) * bias(first, "closes", "alone")
        ),
        "coda before a vowel, by how much more it opens clusters than closes them": (
            (not onset) * bias(last, "opens", "closes")
        ),
        "glide after a coda, by how much more it closes clusters than begins words": (
            (closed and first == "j") * bias(first, "closes", "begins")
        ),
        "complex onset, by how much more its second goes on with words than begins them": (
            many and bias(onset[1], "follows", "begins")
        ),
        "surprise of the onset after this rime": contact
        * log((len(after) + 2) / (after.count(first) + 1))
        / 3,
        "surprise of the coda before this body": contact
        * log((len(before) + 2) / (before.count(last) + 1))
        / 3,
        "variety of what follows this rime": contact * log1p(len({*after})) / 2,
        "variety of what precedes this body": contact * log1p(len({*before})) / 2,
        "coda, by how much more its rime ends words than stands inside them": closed
        * log((len(longer(rime, -1)) + 1) / (len(after) + 1))
        / 3,
        "onset, by how much more its body begins words than stands inside them": bool(onset)
        * log((len(longer(body, 1)) + 1) / (len(before) + 1))
        / 3,
        "sonority does not rise in the onset": many and rise <= 0,
        "least rise of sonority in the onset": rise / 3,
        "sonority rises in the coda": any(np.diff([*map(sonority, coda)]) > 0),
        "rise of sonority across the break": contact * (sonority(first) - sonority(last)) / 3,
        "sibilant cluster as onset": s_cluster,
        "sibilant cluster as onset after no coda": s_cluster and not coda,
        "obstruent and liquid as onset": many and levels[0] <= 1 and onset[1] in "lr",
        "coronal and lateral as onset": many and first in "tdŧs" and onset[1] == "l",
        "sibilant and liquid or glide as onset": many and first == "s" and onset[1] in "lrj",
        "sonorant and glide as onset": many and first in "nŋlr" and onset[1] == "j",
        "nasal and obstruent as onset": many and first in "nŋ" and levels[1] <= 1,
        "onset of one place": many and PLACES[first] == PLACES[onset[1]],
        "coda ends in a voiced obstruent": last == "d",
        "geminate as onset": many and first == onset[1],
        "geminate split": contact and first == last,
        "long consonant as onset": first == "ŧ",
        "no coda after stress": not coda and stress,
        "no coda before stress": not coda and next_stress,
        "no onset after stress": not onset and stress,
        "no onset before stress": not onset and next_stress,
        "complex onset after stress": many and stress,
        "complex onset before stress": many and next_stress,
        "no coda after a long vowel": last == "ō",
        "complex coda after a long vowel": len(coda) > 1 and left == "ō",
        "no coda after a lax vowel": last in "ɪI",
        "no coda after a stressed lax vowel": last == "I",
        "complex onset straight after a short vowel": many and not coda and left != "ō",
        "no onset before a syllabic consonant": first == "ṇ",
    }
    ends = [w[nuclei(w)[-1] + 1 :] for w in WORDS]
    with_liquid = len(onset) == 2 and first in "ptdkŧʔf" and onset[1] in "lr" and BEGIN[onset]
    values |= {
        "complex coda, by how many words end with one": (len(coda) > 1)
        * 3
        * (sqrt(sum(len(end) > 1 for end in ends) / N) - 0.3),
        "legal complex onset after no coda, by how many words begin with one": (
            many and not coda and BEGIN[onset] > 0 and not with_liquid
        )
        * 4
        * (sqrt(sum(len(start) > 1 for start in ONSETS) / N) - 0.4),
        "obstruent parted from a liquid, by how many words end in a vowel": (
            sonority(last) <= 1 and onset in ("l", "r")
        )
        * ends.count("")
        / N,
        "complex onset after no coda, by how often it begins words": (many and not coda)
        * rate(BEGIN[onset]),
        "simple onset that ends words and begins few, by how much it closes clusters": (
            (len(onset) == 1 and rare and END[onset] > 0) * bias(first, "closes", "alone")
        ),
        "coda that is rare in ending words, before a vowel": not onset and not END[coda],
        "coda that is rare in ending words, before an onset": contact and not END[coda],
        "onset of one place, with no rhotic second": (
            values["onset of one place"] and onset[1] != "r"
        ),
    }
    for level, name in enumerate(SONORITIES[:-1]):
        values |= {
            f"coda ends in a {name}": sonority(last) == level,
            f"{name} before a vowel is a coda": not onset and sonority(last) == level,
            f"complex onset begins with a {name}": many and levels[0] == level,
            f"complex onset goes on with a {name}": many and levels[1] == level,
        }
    return values


def places(size):
    """Each run of one or two vowels, and whether it is its word's first and is closed."""
    for w in map(plain, WORDS):
        skeleton = "".join("V" if c in VOWELS else "C" for c in w)
        for match in re.finditer("(?<!V)V(?!V)" if size == 1 else "V(?=V)", skeleton):
            i = match.start()
            rest = skeleton[i + size : i + size + 2]
            yield w[i : i + size], i == nuclei(w)[0], rest in ("C", "CC")


SINGLES, PAIRS = [*places(1)], [*places(2)]


def kind(left, right):
    heights = [{"a": -1, "ō": 0, "ṇ": 0}.get(vowel, 1) for vowel in (left, right)]
    backness = [{"a": 0, "ō": 2, "ṇ": 0}.get(vowel, 1) for vowel in (left, right)]
    return left == right or (*heights, backness[0] == backness[1], "ō" in left + right)


def distribution_cues(pair):
    own = [p for p in PAIRS if p[0] == pair]
    alike = [p for p in PAIRS if kind(*p[0]) == kind(*pair)]
    apart = sum(len(m) > 2 and kind(m[0], m[-1]) == kind(*pair) for m in MEDIAL)
    opens, closes = (Counter(p[0][side] for p in PAIRS) for side in (0, 1))
    chance = len(MEDIAL) * TOKENS[pair[0]] * TOKENS[pair[1]] / sum(TOKENS[v] for v in VOWELS) ** 2
    counts, high = Counter(p[0] for p in PAIRS), pair[0] in "ɪi" and pair[0] != pair[1]
    glides = len(re.findall(f"[{VOWELS}]j(?![{VOWELS}])", " ".join(WORDS)))

    def leaning(some, place):
        expected = len(some) * np.mean([single[place] for single in SINGLES])
        return log((sum(p[place] for p in some) + 2) / (expected + 2))

    values = {
        " that ends low": pair[1] == "a",
        " that begins high": high,
        ", by how much commoner the pair is than chance": log((len(own) + 1) / (chance + 1)) / 3,
        ", by how much the pair comes first in words": leaning(own, 1),
        ", by how much the pair has a coda": leaning(own, 2),
        ", by how much such pairs come first in words": leaning(alike, 1),
        " that begins high, by how much such pairs come first in words": high * leaning(alike, 1),
        " like ie or uo, by how much such pairs come first in words": 0,
        ", by how much more such vowels are adjacent than apart": (
            log((len(alike) + 1) / (apart + 1)) / 3
        ),
        ", by how much of its second vowel closes pairs": sqrt(
            closes[pair[1]] / (TOKENS[pair[1]] + 5)
        ),
        ", by how many pairs have no reverse": sum(
            max(count - counts[p[::-1]], 0) for p, count in counts.items()
        )
        / len(PAIRS),
        ", by how many glides follow vowels for each pair": log1p(glides / len(PAIRS)),
        ", by the doubt that the list has any": CUES.counts.shares["doubt"],
        " that the list never has, or would have marked": not own,
    }
    for name, vowel in zip(("first", "second"), pair, strict=True):
        values[f", by how much more its {name} vowel closes pairs than opens them"] = (
            log((closes[vowel] + 2) / (opens[vowel] + 2)) / 3
        )
    return {f"one nucleus{name}": value for name, value in values.items()}


@cache
def join_cues(left, right):
    pair, height = plain(left + right), {"a": -1, "A": -1, "ō": 0}
    count = MEDIAL.count(pair)
    alone = sum(pair in plain(w) and len(nuclei(w)) == 2 for w in WORDS)
    glides = sum(
        any(w[i + 1 :][:1] == "j" and i + 2 not in nuclei(w) for i in nuclei(w)) for w in WORDS
    )
    pairs = sum(1 in np.diff(nuclei(w)) for w in WORDS)
    doubling = sum(any(2 * vowel in plain(w) for vowel in VOWELS) for w in WORDS)
    return distribution_cues(pair) | {
        "one nucleus": 1,
        "one nucleus, by how many words have a diphthong as one segment": 0,
        "one nucleus, by how many words have a glide after a vowel": rate(glides / 10),
        "one nucleus, by how many words have adjacent vowels": sqrt(pairs / N),
        "one nucleus of like vowels": pair[0] == pair[1],
        "one nucleus of like vowels, by how much of the vowel is doubled": (pair[0] == pair[1])
        * 3
        * sqrt(count / (TOKENS[pair[0]] + 5)),
        "one nucleus of like vowels, by how often they are a word's only ones": (pair[0] == pair[1])
        * rate(alone),
        "one nucleus of like vowels, by how many words double a vowel": (pair[0] == pair[1])
        * 3
        * sqrt(doubling / N),
        "one nucleus, by its rise in height": height.get(right, 1) - height.get(left, 1),
        "one nucleus that ends high": right in "ɪIi",
        "one nucleus that ends high and lax": right in "ɪI",
        "one nucleus with a long part": "ō" in pair,
        "one nucleus that begins stressed": left in "AI",
        "one nucleus that ends stressed": right in "AI",
        "one nucleus, by how common the pair is": rate(count),
        "one nucleus, by how much commoner the pair is than its reverse": (
            log((count + 2) / (MEDIAL.count(pair[::-1]) + 2)) / 3
        ),
        "one nucleus, by how often the pair is a word's only vowels": rate(alone),
        "one nucleus, by how much of its first vowel is in it": sqrt(count / (TOKENS[pair[0]] + 5)),
        "one nucleus, by how much of its second vowel is in it": sqrt(
            count / (TOKENS[pair[1]] + 5)
        ),
    }


SUFFIXES = Counter(w[i:] for w in PLAIN for i in range(3, len(w)) if w[:i] in PLAIN)
COMMON = sorted(SUFFIXES, key=lambda suffix: (-SUFFIXES[suffix], len(suffix)))[:12]


def part_cues(part, other, step):
    """For the left part if `step` is 1, and else for the right."""
    rests, inward = longer(part, step), part[::-step]
    own = other[::step][0]
    nexts = [rest[::step][0] for rest in rests]
    inner = [inward[: nuclei(inward)[0] + 1 + more][::-step] for more in (1, 2, 3)]
    whole = [len(inward) > nuclei(inward)[0] + more for more in (1, 2, 3)]
    return {
        "word": part in PLAIN,
        "long": part in PLAIN and whole[1],
        "family": (part in PLAIN) * sum(part + suffix in PLAIN for suffix in COMMON) / 4,
        "affix": log1p(affixed(part, step)) / 5,
        "reliable": affixed(part, step) / (len(rests) + 10),
        "variety": log1p(len({*nexts} - {own})) / 2,
        "surprise": log(max(len(rests), 1) / max(nexts.count(own), 1)) / 3,
        "inside": any(fits and text in PLAIN for text, fits in zip(inner, whole, strict=True)),
        "logs": [
            fits * log1p(len(longer(t, -step))) / 3 for t, fits in zip(inner, whole, strict=True)
        ],
    }


def word_cues(first, second):
    left, right = part_cues(first, second, 1), part_cues(second, first, -1)
    values = {
        "left is a word": left["word"],
        "right is a word": right["word"],
        "left is a long word": left["long"],
        "right is a long word": right["long"],
        "both are words": left["word"] and right["word"],
        "left takes suffixes": left["family"],
        "right takes suffixes": right["family"],
        "both take suffixes": sqrt(left["family"] * right["family"]),
        "left is reliably a prefix": left["reliable"],
        "right is reliably a suffix": right["reliable"],
        "log words with this prefix": left["affix"],
        "log words with this suffix": right["affix"],
        "stem and reliable suffix": 2 * left["family"] * right["reliable"],
        "stem and common suffix": left["family"] * right["affix"],
        "reliable prefix and stem": 2 * right["family"] * left["reliable"],
        "variety of what follows the left": left["variety"],
        "variety of what precedes the right": right["variety"],
        "both recur with other parts": left["variety"] > 0 and right["variety"] > 0,
        "surprise of what follows the left": left["surprise"],
        "surprise of what precedes the right": right["surprise"],
        "a word ends at the break": left["inside"],
        "a word begins at the break": right["inside"],
    }
    for index, size in enumerate(["a segment", "two", "three"]):
        values[f"log words that end with the rime and {size} before"] = left["logs"][index]
        values[f"log words that begin with the body and {size} more"] = right["logs"][index]
    onset = "no onset" if second[0] in VOWELS else "an onset"
    return {f"{name}, {onset}": value for name, value in values.items()}


def candidates(words):
    return MODEL.candidates(MODEL.read(fsa.Lexicon([*map(spaced, words)])).segments)


@cache
def found_and_defined(cues):
    """The (candidates, cues) values as the divider has them, and by their definitions."""
    words = [*WORDS[::2], "strandsli", "kIŋanjṇ", "aia", "ōI", "Aa", "naʔi"]
    divisions, expected = candidates(words), []
    for owner, cut, joined in zip(divisions.owners, divisions.cuts, divisions.joined, strict=True):
        word = words[owner]
        a, b = max(i for i in nuclei(word) if i < cut), min(i for i in nuclei(word) if i >= cut)
        values = join_cues(word[a], word[b]) if joined else {}
        if b > a + 1:
            values = break_cues(word[a], word[a + 1 : cut], word[cut:b], word[b])
            values = values | word_cues(plain(word[:cut]), plain(word[cut:]))
        assert values.keys() <= {*SAVED.cues.graded, *CUES.graded}
        expected.append([values.get(name, 0) for name in cues.graded])
    return Values(cues, divisions).whole().toarray(), np.array(expected, float)


@pytest.mark.parametrize(
    ("cues", "name"), [(cues, name) for cues in (CUES, SAVED.cues) for name in cues.graded]
)
def test_a_graded_cue_has_its_defined_value(cues, name):
    found, expected = (values[:, cues.graded.index(name)] for values in found_and_defined(cues))
    assert expected.any() or re.search("diphthong as one segment|ie or uo|the profile|doubt", name)
    np.testing.assert_allclose(found, expected, atol=1e-6)


ANSWERS = {  # for the break in "paˈɪnts.tra.ni"
    "coda": "n t s",
    "onset": "t r",
    "rime": "ɪ n t s",
    "body": "t r a",
    "vowel": "ˈɪ",
    "next vowel": "a",
    "coda ends in": "s",
    "onset begins with": "t",
    "coda's manners": "n-like d-like s-like",
    "onset's manners": "d-like l-like",
    "onset's first manner": "d-like",
    "coda's sonority": "nasal stop fricative",
    "onset's sonority": "stop rhotic",
    "stress": "main",
    "next stress": "none",
    "before stress": "no",
    "tense": "-",
    "consonants in the coda": "3",
    "out of": "2 or more",
    "an onset": "yes",
    "one nucleus of": "a ɪ",
    "word-initial vowel": "no",
    "segments from the next vowel on": "3",
    "left part": "p a ɪ n t s",
    "right part": "t r a n i",
    "after the segments": "n t s",
    "before the segments": "t r a",
    "after the four segments": "ɪ n t s",
    "before the four segments": "t r a n",
}


@pytest.mark.parametrize("view", VIEWS)
def test_a_yes_or_no_cue_has_its_candidates_own_answer(view):
    divisions = candidates(["paIntstrani"])
    junctions = CUES.junctions(divisions)
    contexts = CueIndex.seen([(view,)], junctions, 1)
    row = 1 if view == "one nucleus of" else list(divisions.cuts).index(6)
    number = next(contexts.find(junctions, VIEWS[view].scope))[row]
    assert contexts.families[0].names(MODEL.inventory)[number] == f"{view} {ANSWERS[view]}"


def test_views_that_share_a_walk_find_their_own_answers_even_at_a_words_edge():
    views = [view for view in VIEWS if VIEWS[view].scope == Scope.WORD]
    contexts = CueIndex.seen([(view,) for view in views], CUES.junctions(candidates(WORDS[::2])), 2)
    junctions, first = CUES.junctions(candidates([*WORDS[1::2], "ata"])), 0
    for family, found in zip(contexts.families, contexts.find(junctions, Scope.WORD), strict=True):
        numbers = {answer: n for n, answer in enumerate(Batch(*family.answers).words(), first)}
        answers = VIEWS[family.views[0]].read(junctions).batch().words()
        expected = [numbers.get(answer, -1) for answer in answers]
        assert (found == np.where(junctions.among_consonants, expected, -1)).all()
        first += len(family)


@pytest.mark.parametrize("word", ["p s m l ɹ j a", "t͡ʃ h ŋ ɫ ʁ w aɪ", "P S M L R Y AA1"])
def test_the_sonority_scale(word):
    encoding = with_encoding([word])[1]
    labels = encoding.encode([word]).labels[:-1]
    assert Sounds(encoding.inventory).sonority[labels].tolist() == [*range(7)]
