"""A row stands alone; no few rows decide for the rest; and every line is accounted for."""

import random
import re

import pytest

import fsa
import maxent
from fsa.formats.inventories import with_encoding
from helpers import TOY_TABLE

ENGLISH = [
    *("cat", "house", "limit", "bit", "ur", "total", "K AE1 T", "k ae1 t", "B L IH K"),
    *("/bit/", "ŋæt", "ˈlɛmən", "b ɪ t", "[kʰæt]", "/bɪt/, /bit/", "and/or", "K AE1 TT", "qqzx"),
    *("#N/A", "'kæt", "tʃeɪn", "ice cream", "ma˥"),
]
OWN = [
    *("pata", "p a t a", "pa.ta", "pa ta", "ˈpata", "pa'a", "pāta", "páta", "yata", "jata", "tʃa"),
    *(
        "t ʃ a",
        "t͡ʃa",
        "/pata/",
        "PATA",
        "pata, kata",
        "pa/ta",
        "xq",
        "ma˥",
        "patta",
        "#N/A",
        "aᵐba",
    ),
]
TRAINING = [
    "pata",
    "yaka",
    "moyo",
    "pa'a",
    "ka'u",
    "t͡ʃaka",
    "mat͡ʃi",
    "pāta",
    "kōma",
    "timu",
    "kupi",
]
TOY = ["pa", "p a", "bam", "b a m", "pim", "xa", "pa/ba", "ur", "#N/A", "pa+ba", "ma.pa"]


def words_of(seed, vowels="aiu", consonants="ptkmnsl", size=400, between=""):
    """Different words of two to four open syllables."""
    choose, words = random.Random(seed), {}
    while len(words) < size:
        letters = [
            choose.choice(kind)
            for _ in range(choose.randint(2, 4))
            for kind in (consonants, vowels)
        ]
        words[between.join(letters)] = None
    return list(words)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (folder / "train.txt").write_text("\n".join(TRAINING), encoding="utf-8")
    (folder / "toy.txt").write_text(TOY_TABLE, encoding="utf-8")
    (folder / "rules.txt").write_text("*[-syllabic,+voice,-nasal] 5\nIdent[voice] 2\nMax 9\nDep 9")
    maxent.fit_wordlikeness(TRAINING).save(folder / "wordlikeness.fsa")
    maxent.fit_ngram(TRAINING).save(folder / "ngram.fsa")
    maxent.learn(TRAINING, max_constraints=3).save(folder / "grammar.fsa")
    maxent.fit_divisions(fsa.Lexicon(TRAINING * 9 + words_of(0))).save(folder / "divider.fsa")
    return folder


@pytest.mark.parametrize(
    ("command", "pool"),
    [
        ("score --file", ENGLISH),
        ("score --violations --file", ENGLISH),
        ("score --written ipa --file", ENGLISH),
        ("divide --best 2 --file", ENGLISH),
        ("score -m {}/ngram.fsa --file", OWN),
        ("score -m {}/grammar.fsa --file", OWN),
        ("score -m {}/wordlikeness.fsa --read x=k --file", OWN),
        ("explain -m {}/wordlikeness.fsa --file", OWN),
        ("divide -m {}/divider.fsa --file", OWN),
        ("measures {}/train.txt", OWN),
        ("match --lexicon {}/train.txt --seed 1 -n 1 --file", OWN[:1] + OWN[-5:]),
        ("derive --grammar {0}/rules.txt --features {0}/toy.txt --file", TOY),
    ],
)
def test_a_row_stands_alone(run, write, models, command, pool):
    def results(words):
        """Under each word, its rows without their empty cells."""
        write("word\tnote\n" + "".join(f"{word}\tx\n" for word in words), "items.tsv")
        header, *rows = run(*command.format(models).split(), "items.tsv").rows
        found = {}
        for row in rows:
            cells = {
                name: cell for name, cell in zip(header, row, strict=True) if cell not in ("", "0")
            }
            if "template" in cells:  # the matches themselves are drawn at random
                cells = {k: cell for k, cell in cells.items() if k.startswith(("templ", "prob"))}
            found.setdefault(row[0], []).append(cells)
        return found

    choose, whole = random.Random(1), results(pool)
    assert list(whole) == pool
    for _ in range(6):
        # The first word can always be read, so that the run is no error.
        some = [pool[0], *choose.sample(pool[1:], choose.randint(1, 4))]
        choose.shuffle(some)
        assert results(some) == {word: whole[word] for word in some}


def test_a_row_is_the_same_in_the_library_and_in_any_part_of_a_long_file(run, write):
    expected = maxent.score(ENGLISH)
    write("word\n" + "K AE1 T\n/kæt/\n" * 80_000 + "\n".join(ENGLISH), "long.txt")
    assert len(list(fsa.stream_lexicon("long.txt"))) > 1
    header, *rows = run("score", "--file", "long.txt").rows
    assert header == list(expected) and {len(row) for row in rows} == {len(header)}
    for row, (_, wanted) in zip(rows[-len(ENGLISH) :], expected.iterrows(), strict=True):
        assert float(row[1] or "nan") == pytest.approx(wanted.penalty, nan_ok=True)
        assert row[3] == wanted.transcription and row[4] == wanted.found
        assert bool(row[5]) == bool(wanted.problem)


def with_sign(seed, old, new, **options):
    return [word.replace(old, new) for word in words_of(seed, **options)]


LISTS = {
    "plain": words_of(1),
    "spaced": words_of(2, between=" "),
    "glide y": words_of(3, consonants="ptkmny"),
    "vowel y": words_of(4, vowels="aiuy"),
    "okina": words_of(5, consonants="ptkmn'"),
    "ejectives": with_sign(6, "k", "k'"),
    "stress": ["'" + word for word in words_of(7)],
    "macrons": words_of(8, vowels="aiuāī"),
    "tones": words_of(9, vowels="áàíìúù"),
    "tone digits": with_sign(10, "a", "a3", vowels="a"),
    "prenasals": with_sign(11, "a m", "aᵐ b", between=" "),
    "xsampa": words_of(12, vowels="aiuEO@", consonants="ptkmnSN"),
    "syllables": [" ".join(re.findall("..", word)) for word in words_of(13)],
    "dots": words_of(14, between="."),
    "narrow": with_sign(15, "a", "a̠", between=" "),
    "spellings": [word.title() for word in words_of(16, vowels="aeéiou")],
    "arpabet": words_of(17, ["AA1", "IY0", "UW1"], ["P", "T", "SH", "N"], between=" "),
}
ODD_WORDS = [
    *("köln", "ʔaha", "paté", "k aⁿ", "k y", "ˈpata", "ma˥", "Berlin", "CAT", "pa ta", "p a t a"),
    *("paːta", "tà", "pa.ta", "jaʒa", "k'a", "b@E", "Москва", "pa17", "pa-ta", "total", "word"),
]


def reading(words):
    """Each word's segments, and whether each of those is a vowel."""
    lexicon, encoding = with_encoding(words)
    vowels = encoding.inventory.members(encoding.inventory.vowels)
    return [[(name, name in vowels) for name in word.split()] for word in lexicon.words]


@pytest.mark.parametrize("name", LISTS)
def test_no_few_words_decide_for_a_list(name):
    words, choose = LISTS[name], random.Random(name)
    expected = dict(zip(words, reading(words), strict=True))
    trials = [[*words, *[odd] * 4] for odd in ODD_WORDS]
    trials += [[*words, *choose.sample(ODD_WORDS, 4)] for _ in range(5)]
    for is_odd, changed in [*((True, t) for t in trials), (False, words[4:]), (False, words[:])]:
        choose.shuffle(changed)
        try:
            found = dict(zip(changed, reading(changed), strict=True))
        except fsa.InputError as error:
            assert is_odd and (error.line or "`" in str(error) or hasattr(error, "index"))
            continue
        assert [w for w in words if found.get(w, expected[w]) != expected[w]] == [], set(
            changed
        ) - set(words)


FORMATS = {
    "plain": lambda n, word: word,
    "counted": lambda n, word: f"{' '.join(word)}\t{n + 1}",
    "counted by a space": lambda n, word: f"{' '.join(word)} {n % 5 + 1}",
    "wikipron": lambda n, word: f"{word.title()}\t{' '.join(word)}",
    "ipa-dict": lambda n, word: f"{word.title()}\t/{word}/",
    "dictionary": lambda n, word: f"{word.upper()}  {' '.join(word)}",
    "aligner": lambda n, word: f"{word}\t" + "0.5\t0.1\t1.0\t1.0\t" * (n % 2) + " ".join(word),
    "identified": lambda n, word: f"S{n:03},{word}",
}
ODD_LINES = ["", "total", "word", "#N/A", "ur\t3", "a,b", "x y z\t1\t2\t3", "0.99", "pa # ta", "ʃ"]


@pytest.mark.parametrize("name", FORMATS)
def test_no_few_lines_decide_for_a_file_and_each_is_accounted_for(write, name):
    words, choose = words_of(name), random.Random(name)
    lines = [FORMATS[name](n, word) for n, word in enumerate(words)]
    for odd in [None, *ODD_LINES]:
        changed = [*lines, *[odd] * 4] if odd is not None else lines[:]
        choose.shuffle(changed)
        said = []
        try:
            with fsa.notices(said.append):
                lexicon = fsa.read_lexicon(write("\n".join(changed) + "\n"))
        except fsa.InputError as error:
            assert odd and error.source
            continue
        found = dict(zip(lexicon.lines, lexicon.words, strict=True))
        listed = set(
            map(int, re.findall(r"\d+", " ".join(str(n).rpartition(".txt")[2] for n in said)))
        )
        for number, line in enumerate(changed, 1):
            if line in lines:
                assert re.sub("[ /]", "", found[number]) == words[lines.index(line)], odd
            else:
                assert not line or number in found or number in listed, odd


@pytest.mark.parametrize("fit", [maxent.fit_wordlikeness, maxent.fit_ngram, maxent.fit_divisions])
def test_the_order_of_the_words_changes_no_fit(fit):
    words = with_sign(1, "as", "ast", size=150)
    models = [fit(fsa.Lexicon(random.Random(seed).sample(words, len(words)))) for seed in (1, 2)]
    use = (
        (lambda m: maxent.divide(words, m, 2))
        if fit is maxent.fit_divisions
        else lambda m: m.score(words)
    )
    one, other = (use(model).select_dtypes(float).to_numpy() for model in models)
    assert one == pytest.approx(other, abs=1e-9)
