"""Rules as books print them, and the mistakes that people make in them."""

import random

import pytest

import fsa
from fsa import limits

SPELLINGS = [
    *(f"d {arrow} t / _ #" for arrow in ("→", "->", "-->", ">", "=>", "⟶", "⇒", "—>")),
    *("d→t/_#", "d → t / ___ #", "d → t / — #", "/d/ → [t] / __##", "d → t / ＿ #"),
    *("[-son] → [-voice] / _ #", "[−sonorant] → [− voi] / _ #", "[voiced stop] → [voiceless] / _#"),
    *("C → C̥ / _ #", "{b, d} → {p, t} / _ #", "b, d → p, t / _ #", "[+obstruent] → [-voiced] /_#"),
    *("d → t / _ # % final", "% a note\n\nd → t / _ #", "# a note\nd → t / _ #"),
    *("D = {b, d}\nD → [-voice] / _ #", "d → t / _ {#, k}", "d → t / _ k, _ #", "d → t / V(C)_#"),
    *("d → t / _ ]word", "[b, d] → [p, t] / _ ]ω", "• d \uf0e0 t / _ #", "a. d → t / _ #"),
]
NAMES = {
    "Final devoicing: d → t / _ #": "Final devoicing",
    "Final devoicing:\n  d → t / _ #": "Final devoicing",
    "Devoicing\td → t / _ #": "Devoicing",
    "Devoicing   d → t / _ #": "Devoicing",
    "d → t / _ #  (Devoicing)": "Devoicing",
    "(12) d → t / _ #": "(12)",
    "1. Devoicing (obligatory): d → t / _ #": "1. Devoicing",
    "d → t  / _ #": "d → t / _ #",
    "output: d → t / _ #": "output (2)",
}
LATIN = "V → [+stress] / _ C0 ((V̆ C¹₀) V C0) #"
DERIVATIONS = {
    **{f"{zero} → i / C _ C #": "logw>logiw log>log" for zero in "∅Ø0"},
    "V → ∅ / _ V": "pa+i>pi a>a",
    "V → 0": "a>∅",
    "[-son] → [αvoice] / _ [-son, αvoice]": "abta>apta asba>azba asma>asma",
    "[+nasal] → [α place] / _ C[α place]": "anpa>ampa amka>aŋka anfa>aɱfa anha>anha anθ>an̪θ",
    "[+nasal] → [αplace] / _ [αplace]": "ãka>ãka ana>ana anka>aŋka",
    "[-son] → [-cont] / _ #": "af>ap as>at ax>ak aʃ>at͡ʃ",
    "[+strident] → [-cont, +del rel] / n _": "ans>ant͡s",
    "C → [-cont, +voice] / n _": "ant͡s>and͡z ans>and",
    "n → [+labial] / _ p": "anpa>ampa",
    "n → [+dorsal] / _ k": "anka>aŋka",
    "N → [velar] / _ [velar]": "amka>aŋka",
    "V → Ṽ / _ N": "pan>pãn pat>pat",
    "V: → V / _ C C": "sa:pk>sapk saːpk>sapk",
    "Vː → [-high]": "cuːm>coːm mi:k>me:k mik>mik",
    "[+high] → [-syllabic] / _ V": "pia>pja pua>pwa",
    "[-cont, -voice] → [+spread glottis] / # _": "pat>pʰat t͡ʃa>t͡ʃʰa",
    "[-cont] → [+nasal] / _ [+nasal]": "apna>amna akma>aŋma",
    "[-son] → [+voice] / V _ V": "agaka>agaga aka>aɡa atʃa>adʒa ača>ad͡ʒa",
    "V → [-back] / _ C₀ i": "puti>pyti pɑti>pæti",
    "V[+high] → [αback, βround] / V[αback, βround] C0 _ (iterative)": (
        "gøzin>gøzyn kolimiz>kolumuz sapimiz>sapɯmɯz"
    ),
    "V[+high] → [αback, βround] / V[αback, βround] C0 _": "kolimiz>kolumiz",
    "segments: i e y ø ɯ a u o\nV → [αback] / V[αback] C0 _": "kuller>kullar evlaːr>evleːr",
    "segments: b d ɡ β ð ɣ\n[-son, +voice] → [+cont] / V _": "abada>aβaða",
    "tʃ → ʃ / V _": "atʃa>aʃa at͡ʃa>aʃa ača>aʃa",
    "segments: aɪ ʌɪ\naɪ → ʌɪ / _ [-voice]": "raɪt>rʌɪt raɪ̯t>rʌɪt raɪd>raɪd",
    "C1 C2 → C2 C1 / _ #": "ask>aks",
    "∅ → Vᵢ / Vᵢ C _ C #": "pakt>pakat pikt>pikit",
    "z → s / [-voice] + _": "kæt+z>kæts kæt-z>kæts kæt–z>kæts kætz>kætz",
    "d → t / _ #": "bad#bada>bat#bada #bad#>bat √bad+>bat +a++d>at (ˈba.dad)>(ˈba.dat)",
    'V → [+stress] / "(" C0 _': "ba.(da.da)>ba.(ˈda.da)",
    "l → ɫ / _ ]σ": "al.ta>aɫ.ta a.la>a.la al>aɫ alˈta>aɫˈta",
    "t → ɾ / ˈV _ V": "ˈsɪti>ˈsɪɾi sɪˈti>sɪˈti sˈɪti>sˈɪɾi",
    "C → [+long] / V́ _": "páta>pátːa pata>pata",
    "a → e": "pá>pé ˈpa>ˈpe",
    "r → l / l ... _": "lapara>lapala rala>rala",
    "V → ˈV / _ C0 (V C0) #": "pa.ta.ka>pa.ˈta.ka pataka>patˈaka pa#ta.ka>ˈpa#ˈta.ka",
    "V → ˈV / # C0 (V C0) _": "pa.ta.ka>pa.ˈta.ka pa>pˈa",
    LATIN: "do.mi.nus>ˈdo.mi.nus a.miː.kus>a.ˈmiː.kus ma.gis.ter>ma.ˈgis.ter reks>rˈeks",
    "t → tʰ / [σ _": "ta.tas.ta>tʰa.tʰas.tʰa a.sta>a.sta",
    "∅ → e / [word _ s C": "spada>espada aspa>aspa",
    "/b, d, g/ → [β, ð, ɣ] / V _ V": "lado>laðo lago>laɣo",
    "t → [ts] / _ u": "tu>tsu",
    "V N → Ṽ / _ #": "bon>bõ bona>bona",
    "V C → Vː / _ C": "kasnus>kaːnus",
    "V s → 1[+long] / _ N": "kasnus>kaːnus",
    "a C → 2ː 1[+nasal]": "at>tːã",
    "[-son] → [-voice] / _ #": "bʊdʒ>bʊtʃ bʊd͡ʒ>bʊt͡ʃ",
    "C → ∅ / _ (C) #": "akt>a",
    "C → ∅ / _ (C) # (disjunctive)": "akt>at ak>a",
}
REFUSED = {
    "d t / _ #": "has no arrow",
    "% nothing": "there are no rules",
    "d → t\nDevoicing:": "no rule follows",
    "d → t / [a i] _": "for any one of these",
    "- d → t": "a bullet or a boundary",
    "d → t / _ {p t k}": "commas between the alternatives",
    "a + → 2ː": "only a segment can",
    "V V → Vː": "features change the part",
    "{\\rtf1 d -> t}": "rich text",
    "NoCoda >> Max": "this is a ranking",
    "d → t → s": "second arrow",
    "d → / _ #": "write ∅ for nothing",
    "d → t / #": "has no _",
    "d → t / _ V _": "has one _",
    "d → t _ #": "put / before it",
    "d → t % _ #": "put / before a context",
    "d → t / _ (V": "never closed",
    "d → t / _ [+voice": "close it",
    "d → t / _ (a, i)": "for a choice",
    "d → t / _ <V>": "angled brackets",
    "d → t / _ # word finally": "looks like a word",
    "d → t / _ Co #": "write C0",
    "d → t / _ ∅": "means nothing in a context",
    "d → t / X _": "write ... for any string",
    "d → t / L _": "define it on a line above",
    "d → ? / V _": "ʔ for a glottal stop",
    "d → t / C1 _ C2": "counts or indices",
    "[-sonorrant] → t": "nearest are sonorant",
    "[-stop] → t": "has no other value",
    "[+place] → t": "write αplace",
    "[+high, +low] → a": "no segment is",
    "C → [αvoice]": "nothing sets α",
    "C → [+voice, -voice]": "two values",
    "n → [αplace] / _ [αvoice]": "two kinds of value",
    "n → [-αplace] / _ [αplace]": "name one",
    "∅ → [+high]": "name a segment",
    "∅ → ∅": "nothing for nothing",
    "{∅, a} → i": "both inserts and changes",
    "V → V": "changes nothing",
    "a # → a": "put it in the context",
    "C0 → t": "belongs in a context",
    "C V → 3 1": "has no part 3",
    "∅ → Vᵢ / V _": "no other class has this index",
    "{p, t, k} → {b, d}": "there are 2 results",
    "d → t (optional, obligatory)": "remove one",
    "d → t (left to right, simultaneous)": "choose one",
    "d → t / _ # (disjunctive)": "parentheses on one side",
    "d → t\nsegments: d t": "move this line up",
    "d → t / _ {^a t}": "takes single segments",
    "d → t / _ V̤": "cannot have the mark",
    "d → t / _ a2": "takes no number",
    "d → t / _ {a t, i}ᵢ": "can have an index",
    "D = a t\nd → t / _ D[+long]": "can be given features",
    "d → t / _ ˈ": "put a mark on its letter",
    "d → t / _ (a <": "angled",
    "d → t / _ [+voice, -]": "is no value",
    "d → {^t}": "a result is segments",
    "d → t / _ V (tier=V)": "rules have no tiers",
    "D = d\nD = t": "defined twice",
    "d → t / " + "(" * 40 + "a" + ")" * 40 + " _": "nested brackets",
}
UNDERIVED = {
    ("d → [+cont]", "ada"): "could be ð or z; add -strident for ð",
    ("s → [-anterior]", "asa"): "could be ʃ or ʂ",
    ("V → [+tense]", "pa"): "there is no a with",
    ("V → [αround] / [αround] ... _", "uki+i"): "different results",
    ("t → [+stress]", "ta"): "t cannot be",
    ("ts → s", "at͡sa"): "segments: ts",
    ("a → e", ""): "has no segments",
    ("a → e", "aTa"): "'T' is not IPA",
    ("a → e", "a/ta"): "may be several words",
    ("a → e", "a ta"): "not one segment",
    ("a → e (optional)", "a" * 12): f"over {limits.READINGS:,} outputs",
    ("a → a a\n" * 10, "a"): f"over {limits.WORD_LENGTH:,} segments",
}
CAUTIONS = {
    ("V → [+nasal]", "aya"): "y is read as a vowel",
    ("t → ɾ / V [+stress] _", "ˈata"): "leave out the space",
    ("V → [-long]", "pā"): "macron",
    ("V → [+back]", "pü"): "central vowels",
    ("V → ∅ / [+stress] C _", "páta"): "high tone",
    ("k → x / _ [+back]", "ka"): "central vowels are",
    ("n → [αant, βcor] / _ [αant, βcor]", "anpa"): "only coronals",
    ("d → t / _ $", "adka"): "no syllable marks",
    ("t͡s → s", "atsa"): "ts in a word is two segments",
    ("C → [-voice] / _ #", "adz"): "dz in a word is two segments",
    ("a → ø", "a"): "ø is read as a vowel",
    ("# a → e\ne → i", "a"): "taken for a comment",
    ("Optional raising: e → i", "e"): "a name does not change a rule",
    ("t → d / V _ V (iterative)", "ata"): "goes left to right",
}
YOKUTS = """
segments: i e a o u
Epenthesis: ∅ → i / C _ C C
Harmony: V[αhigh] → [+round, +back, -low] / V[+round, αhigh] C0 _ (iterative)
Lowering: Vː → [-high]
Shortening: V → [-long] / _ C {C, #}
"""


def derive(rules, words, features=None):
    said = []
    with fsa.notices(said.append):
        return fsa.OrderedRules.compile(rules, features).derive(words), " ".join(map(str, said))


@pytest.mark.parametrize("text", SPELLINGS)
def test_one_rule_has_many_spellings(text):
    table, said = derive(text, ["dad", "dada"])
    assert (list(table.output), said) == (["dat", "dada"], "")


@pytest.mark.parametrize("text", NAMES)
def test_a_step_is_headed_by_its_name(text):
    assert derive(text, "dad")[0].to_dict("records") == [
        {"input": "dad", NAMES[text]: "dat", "output": "dat"}
    ]


@pytest.mark.parametrize("text", DERIVATIONS)
def test_derivations_are_the_textbooks(text):
    inputs, outputs = zip(*(pair.split(">") for pair in DERIVATIONS[text].split()), strict=True)
    assert tuple(derive(text, inputs)[0].output) == outputs
    assert tuple(derive(text, word)[0].output.item() for word in inputs) == outputs


@pytest.mark.parametrize("text", REFUSED, ids=REFUSED.values())
def test_a_rule_that_is_unclear_is_refused_with_its_place(text, write):
    with pytest.raises(fsa.InputError) as refusal:
        fsa.read_ordered_rules(write(text, "rules.txt"))
    line = "" if text[0] == "%" else f", line {len(text.splitlines())}"
    assert f"rules.txt{line}: " in str(refusal.value) and REFUSED[text] in str(refusal.value)


@pytest.mark.parametrize("case", UNDERIVED, ids=UNDERIVED.values())
def test_an_input_without_a_derivation_keeps_its_row(case):
    table, said = derive(case[0], [case[1], "m"])
    assert list(table.output) == ["", "m"]
    assert UNDERIVED[case] in table.problem[0] and UNDERIVED[case] in said


@pytest.mark.parametrize("case", CAUTIONS, ids=CAUTIONS.values())
def test_what_may_be_meant_otherwise_is_named(case):
    assert CAUTIONS[case] in derive(*case)[1]


def test_only_the_inputs_that_lack_syllable_marks_are_named():
    assert "marks in adka;" in derive("d → t / _ ]σ", ["ad.ka", "adka", "ad", "ad#ad"])[1]


def test_no_text_ends_in_a_traceback():
    rng, derived = random.Random(0), 0
    signs = (
        "a t i d [+voice] [-high] " * 4
        + "V C N ∅ # + . _ / → ( ) { } , [+voice] [αhigh] [αplace] 0 1 2 ᵢ ː ˈ ... [] *"
    )
    for _ in range(400):
        a, b, c, d = (" ".join(rng.choices(signs.split(), k=rng.choice([1, 1, 2]))) for _ in "abcd")
        text = f"{a} → {b} / {c} _ {d}"
        try:
            derived += len(derive(text.replace(" ", rng.choice([" ", ""])), ["ta.ˈni+d", "a#t"]))
        except fsa.InputError:
            continue
    assert derived > 20


def test_a_table_gives_the_segments_and_their_features():
    table = fsa.Inventory.of({"N": "+nasal 0labial", "m": "+nasal +labial", "p": "-nasal +labial"})
    assert derive("N → [+labial] / _ p", "Np", table)[0].output.item() == "mp"
    with pytest.raises(fsa.InputError, match=r"no p with \[0labial\].*add a row"):
        derive("p → [0labial]", "p", table)
    with pytest.raises(fsa.InputError, match="the table has no segment 'k'"):
        derive("p → k", "p", table)
    with pytest.raises(fsa.InputError, match="remove this line"):
        derive("segments: p\np → m", "p", table)
    with pytest.raises(fsa.InputError, match="rename that row"):
        derive("p → p", "p", fsa.Inventory.of({"p": "+labial", ".": "-labial"}))
    with pytest.raises(fsa.InputError, match="only the IPA has features"):
        derive("p → m", fsa.Lexicon(["P AA"]).read_as("arpabet"))


def test_arpabet_keeps_its_stress(write):
    rules = fsa.read_ordered_rules(
        write("T → D / [+stress] _ [V]\nIH → IY / _ D"), "arpabet-stress"
    )
    assert list(rules.derive(["S IH1 T IY0", "AH0 T AE1 K"]).output) == [
        "S IY1 D IY0",
        "AH0 T AE1 K",
    ]
    with pytest.warns(fsa.Notice, match=r"write \[V\] for the class"):
        fsa.read_ordered_rules(write("T → D / V _"), "arpabet").derive("AH T")


def test_a_profile_reads_the_inputs():
    words = fsa.Lexicon(["māy"]).read_as(read=["y=j", "◌̄=◌ː"])
    table, said = derive("V → [-long] / _ C #\ny → i", words)
    assert table.output.item() == "maj" and "name its IPA" in said


def test_yokuts_is_opaque():
    table, _ = derive(YOKUTS, ["ʔuːt+hin", "ʂudk+hin", "cuːm+al", "doːs+ka"])
    assert list(table.output) == ["ʔothun", "ʂudukhun", "coːmal", "dosko"]
