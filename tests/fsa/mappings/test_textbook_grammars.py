"""Grammars typed as textbooks print them, and the library's definitions."""

import numpy as np
import pynini
import pytest

import fsa
import maxent
from fsa.formats.mappings import has_faithfulness


def winners(write, text, words, **options):
    words = words.split()
    grammar = fsa.read_mapping_grammar(write(text), words=words, **options)
    table = grammar.derive(words, None if grammar.ranked else 1)
    return " ".join("~".join(sorted(table.output[table.input == word])) for word in words)


@pytest.mark.parametrize(
    ("text", "inputs", "outputs"),
    [
        ("*[-sonorant,+voice] #\t9\nIdent[voice]\t4\nMax\t10\nDep\t10", "bad", "bat"),
        ("NoCoda 9\nMax 4\nDep 10", "pat", "pa"),
        ("*CC = 20\nMax: 12\nDep (w = 9)", "patka", "patəka"),
        ("*VOICED-CODA ≫ IDENT-IO(voice) ≫ VOP", "bɛd bɛdən abda", "bɛt bɛ.dən ap.da"),
        ("*[+voice, -son]]σ > Ident(voi)", "bad", "bat"),
        ("*[−son, +voice] / __ # >> Ident([voice]).", "bad", "bat"),
        ("Inter-V-Voice >> VOP >> Ident-voice", "bata", "pada"),
        ("*VoralN, Ident[nasal][C] >> *Ṽ >> Ident[nasal]", "pan pãl", "pãn pal"),
        ("*NC̥, Max-IO, Dep-IO, Ident-IO(ObsVce), Ident-I→O(nasal) >> Uniformity", "ampa", "ama"),
        ("Uniformity-Root, Ident[+nasal] >> *NC >> Uniformity", "am+√pa ampa", "am+a ampa"),
        ("NoCoda: *C {#,.}\nNoCoda >> Dep >> Max", "patka stop", "pa.ka~pa.ta sto"),
        ("*Coda, Onset, Dep >> Max-C, Max-V", "atka", "ka~ta"),
        ("ONS, −COD, FILL^ONS, FILL^NUC >> PARSE", "apat", "pa"),
        ("*[σ V, *C]σ, Max >> Dep", "apat", "ʔa.pa.tə"),
        ("Align-L >> Onset >> Dep", "osa.i", "o.sa.ʔi"),
        ("Contiguity, *Complex, Max >> Dep-V", "spa", "əs.pa"),
        ("never *C C\nDep(i) 50", "patka", "patika"),
        ("Agree[place], Ident-Onset[place] >> Ident[place]", "anpa inka", "am.pa iŋ.ka"),
        ("*[+nasal,αlabial][C,-αlabial], Ident[place]([-nasal]) >> Ident[place]", "anpa", "ampa"),
        ("Agree(voice), Ident-Onset(voice) >> *Lar >> Ident(voice)", "adka atba", "at.ka ad.ba"),
        ("Agree[voice] >> Ident-Root[voice] >> Ident[voice]", "kæt+z z+√kæt", "kæt+s s+kæt"),
        ("Agree[back], Ident-V1[back] >> Ident[back]", "kɑtæ kitɯ", "kɑtɑ kiti"),
        ("[NoCoda & *VoicedObs] >> Ident[voice] >> NoCoda", "bad bada", "bat ba.da"),
        ("Ident[high] & Ident[low] >> *[+low], *Mid >> Ident[high], Ident[low]", "pa pe", "pa pi"),
        ("Agree[nasal][C] >> Ident[+nasal] >> Ident[nasal]", "abma", "amma"),
        ("*si >> *ʃ >> Ident[anterior]", "si", "ʃi"),
        ("*t s, Max, Linearity(V) >> Contiguity >> Linearity", "atsa", "asta"),
        ("NoCoda >>\n  Max, Dep-C >>\n  Dep-V", "pat", "pa.tə"),
        ("NoCoda >> Max\nDep >> Max", "pat", "pa"),
        ("FT-BIN >> PARSE >> ALL-FT-LEFT, RHTYPE=T, LEFTMOST", "σσσσσ", "(ˈσ.σ).(ˌσ.σ).σ"),
        (
            "FtBin, Trochee >> Align-Wd-Left >> Parse-σ >> Align(Ft, R, PrWd, R), Leftmost",
            "σσσσσσσ",
            "(ˈσ.σ).σ.(ˌσ.σ).(ˌσ.σ)",
        ),
        (
            "NonFinality, FtBin, Trochee >> WSP >> All-Ft-Right >> Parse-Syl >> Rightmost",
            "anima amiːkus",
            "(ˈa.ni).ma a.(ˈmiː).kus",
        ),
        (
            "Onset, CodaCond, Agree[voice], Agree[round], Max, Contiguity >> Linearity, Uniformity "
            ">> Ident-Onset[place] >> Ident[place], Ident[voice], NoCoda >> Dep",
            "anka",
            "ʔaŋ.ka",
        ),
        ("SWP, Iamb, FtBin, Parse-σ >> Dep-μ-IO", "LL", "(L.ˈH)"),
        ("NᴏCᴏᴅᴀ ⟫ Dᴇᴘ‑IO ⟫ Max–C", "pat", "pa"),
        ("•\t∗Coda\t9\n• Max 3\n3.\tDep\t4", "pat", "pa"),
        ("*FinalVoice>>Ident[±voice]", "bad", "bat"),
        ("*SibSib, Max >> Dep-V", "bʌs+z", "bʌs+əz"),
        ('*SibSib, Max, *"+" V >> Dep-V', "bʌs+z", "bʌsə+z"),
        ('*SibSib, Max, Dep-V / "+" _ >> Dep-V', "bʌs+z", "bʌsə+z"),
        ("Max-Root >> NoCoda >> Max-Affix", "pat+ak ak+√pat", "pa.t+a a+.pat"),
        ("Agree[voice], IDOnsLar >> IDLar >> *Lar", "vog+ʃol vog", "vok+.ʃol vog"),
        ("Agree[back], Ident-Root >> Ident[back]", "sap+in kyl+a et+uː", "sap+ɯn kyl+æ et+yː"),
        ("Agree[ATR], Ident-Root >> Ident[ATR]", "pet+ɪ pɔt+oː", "pet+i pɔt+ɔː"),
        (
            "with vowels i y ɨ u e ø a o\nIdent-Root >> Agree[back], *[-high,+round] "
            ">> Agree[round] >> Ident[back], Ident[round]",
            "sap+in køj+in ip+lar son+ler saːt+ler",
            "sap+ɨn køj+yn ip+ler son+lar saːt+lar",
        ),
        (
            "with consonants p t k m\nMax >> Onset >> Dep >> *Labial, *Dorsal >> *Coronal",
            "koma-i",
            "ko.ma-.ti",
        ),
        (
            "Ident[voice] 1.5\n*[-son,+voice][-son,+voice] (tier=[-son]) 1\n*[C,+voice,+long] 1",
            "bobu webːu dogːu",
            "bobu webːu dokːu",
        ),
        ("with all edits\n*t 9\nDep 20\nMax 9\nIdent[^voice] 9", "ta", "da"),
    ],
)
def test_a_grammar_as_it_is_printed(write, text, inputs, outputs):
    assert winners(write, text, inputs) == outputs


@pytest.mark.parametrize(
    "text", ["NoCoda > Dep > Max", "NoCoda>Max", "My grammar\nConstraint\tRank\nNoCoda\t1\nMax\t2"]
)
def test_a_grammar_is_taken_neither_for_rules_nor_with_its_title(run, write, text):
    assert run("derive", "pat", "--grammar", write(text)).rows[1][1] == "pa"


def test_a_numbered_list_is_a_ranking(write):
    assert winners(write, "1. NoCoda\n2. Dep\n3. Max", "pat", ranked=True) == "pa"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NoKoda >> Max", "line 1: no standard constraint is named 'NoKoda'.*nearest are NoCoda"),
        ("Max 1\n*[+voice]_# 9", "line 2: a _ stands only in a context"),
        ("*Voi >> Max", "no standard constraint"),
        ("*nasal >> Max", "unknown segment 'nasal'"),
        ("Faith >> NoCoda", "each kind of faithfulness"),
        ("Agree >> Max", r"as in Agree\[voice\]"),
        ("Max << NoCoda", "the higher constraint first"),
        ("NoCoda >> Max; Dep >> Max", "each ranking on its own line"),
        ("NoCoda >> Max # deletion", "a comment on a line of its own"),
        ("with vowels i p\nMax 1", "line 1: 'p' is not one of the IPA's vowels"),
        ("with vowels i\nwith vowels a\nMax 1", "line 2: list the vowels once"),
        ("GrWd=PrWd >> FtBin", "GEN never violates GrWd=PrWd"),
        ("Onset: Syllables have onsets.", "write its name alone"),
        ("NoCoda >> Max\nMax >> NoCoda", "round in a circle"),
        ("NoCoda >> Max\nDep", "line 2: 'Dep' is in no ranking"),
        ("NoCoda >> Max\nDep 3", "has a number"),
        ("NoCoda >> >> Max", "a constraint is missing"),
        ("Aa: *C # 1\nAa: *V # 1", "defined twice"),
        ("never Dep 3\nMax 1", "has no weight or rank"),
        ("with moras\nMax 1", "has no meaning"),
        ("# [+nasal] 3\nMax 1", "a comment or a pattern"),
        ("*C & *V >> Max", "no one segment can violate both"),
        ("Max & NoCoda >> Max", "markedness is one class"),
        ("*C & *V (domain=foot) >> Max", "where D is"),
        ("Max-Root / _ # >> Max", "a context of its own"),
        ("constraint\tweight\n\t5", "line 2: the constraint is missing"),
        ("*a: 9", "may be a long vowel"),
    ],
)
def test_a_mistake_is_named(write, text, message):
    with pytest.raises(fsa.InputError, match=message):
        winners(write, text, "pat")


def test_gen_says_what_it_makes(run, write):
    said = run("derive", "bad", "--grammar", write("*FinalVoice, Dep(i) >> Ident[+voice](C)")).err
    assert "GEN inserts i; changes b→p, d→t" in said and "deletes" not in said


def test_a_central_vowel_is_named_beside_back(write):
    with pytest.warns(fsa.Notice, match=r"central vowel \(a\)"):
        winners(write, "Agree[back] >> Ident[back]", "kɑlar")


def test_a_fit_takes_backness_as_a_derivation_does():
    pairs = [("sap+ler", "sap+lar"), ("ip+lar", "ip+ler")]
    fit = maxent.fit_mappings(pairs, ["Agree[back]", "Ident-Root[back]", "Ident[back]"])
    assert not fit.impossible
    assert fit.grammar.derive("pas+ler", 1).output.item() == "pas+lar"
    assert fit.grammar.derive("paːs+ler", 1).output.item() == "paːs+lar"


def test_vowels_are_not_listed_beside_a_table(write):
    with pytest.raises(fsa.InputError, match="take out `with vowels`"):
        winners(write, "with vowels a\nMax 1", "ta", features=fsa.Inventory.of("ta"))
    with pytest.warns(fsa.Notice, match="uses the segments of its pairs"):
        maxent.fit_mappings([("pat", "pa")], write("with vowels a\nMax\n*C #"))


def test_gen_names_an_edit_that_is_free_outside_a_context():
    def said(*names):
        return fsa.MappingGrammar.compile(None, names, ranked=True).describe_gen()

    assert "outside the context of Max-Root" in said("Max-Root", "*CC")
    assert "outside" not in said("Max-Root", "Max") + said("Max-Root", "Max-Affix")


def test_weights_that_are_all_negative_are_named(write):
    with pytest.warns(fsa.Notice, match="rewards each violation"):
        winners(write, "*CC -3\nMax -1", "pat")


def test_an_insertion_at_a_boundary_counts_once(tmp_path):
    weights = {"*CC": 3, "Dep(i)": 2, "Max-Root": 4, "Max-Affix": 1}
    table = fsa.Inventory.of({"t": "-syllabic", "i": "+syllabic"})
    fsa.MappingGrammar.compile(table, weights).save(tmp_path / "g.fsa")
    grammar = fsa.load(tmp_path / "g.fsa")
    found = grammar.probability(["t+t"] * 4, ["t+t", "t+it", "t+", "ti+t"]).probability
    assert found.tolist() == pytest.approx(found[0] * np.array([1, np.e, np.e**2, 0]))

    # The transducer has the same paths: their total, over that of the faithful one.
    fst = grammar.to_fst()
    lattice = pynini.accep("t + t", token_type=fst.input_symbols(), arc_type="log64") @ fst
    total = float(pynini.shortestdistance(lattice, delta=1e-12, reverse=True)[lattice.start()])
    assert np.exp(total - 3) == pytest.approx(found[0], rel=1e-5)


def test_an_output_may_insert_before_a_boundary():
    names = ["*SibSib", "Max", "Dep-V"]
    assert not maxent.rank([("bʌs+z", "bʌs+əz")], constraints=names).ties
    with pytest.warns(fsa.Notice, match="tries both sides"):
        assert maxent.rank([("bʌs+z", "bʌsə+z")], constraints=names).consistent
    with pytest.warns(fsa.Notice, match="tries both sides"):
        assert not maxent.fit_mappings([("bʌs+z", "bʌsə+z")], names).impossible


def test_stress_and_tone_are_not_dropped_in_silence(run, write):
    grammar = write("*FinalVoice >> Ident[voice]")
    result = run("derive", "baˈdad", "bád", "--grammar", grammar)
    assert result.rows[1][1] == "badat" and "stress is left out" in result.err
    assert "tones need a feature table" in result.rows[2][-1]
    assert run("derive", "B AE1 D", "--grammar", grammar).rows[1][1] == "B AE1 T"
    assert run("show", "--grammar", grammar).rows[2][0] == "Ident[voice]"


def test_a_phonotactic_grammar_is_not_taken_for_a_mapping(write):
    assert not has_faithfulness(write("*ts #\t2\n*CC\t1\n*[+voice] #\t1"))
    assert has_faithfulness(write("NoCoda\t2"))


# A pair, and how often it violates each of some constraints. Those on feet are tested apart.
MARKS = """
pakt pa Max=2 Max-C=2 Max-V=0 Max-Root=2 Anchor-R=1 Anchor-L=0 Contiguity=0
ta+√pai t+pi Max=2 Max-V=2 Max-Root=1 Max-Affix=1 Contiguity=2
ap+t ʔap+ət Dep=2 Dep-C=1 Dep-V=1 Dep-Root=0 Dep-Affix=2 Anchor-L=1
apt apət Dep=1 Dep-Root=1
bad+da pa.t+ta Ident=3 Ident[voice]=3 Ident-Root[voice]=2 Ident-Root=2
bad+da pat+ta Ident-Affix=1 Ident-Affix[voice]=1 Ident-Lar=3
badta pat.ta Ident-Onset[voice]=1 Ident-Onset=1 Ident-ObsVoice=2 Ident[voice]=2
mada bana Ident-I→O[nasal]=1 Ident-O→I[nasal]=1 Ident[nasal]=2
piti pyty Ident-V1[round]=1 Ident[round]=2
paːta pataː Dep-μ=1 Max-μ=1
ask+ta aks+at Linearity=2 Linearity-Root=1 Linearity(V)=1
am+√pakk am+ak Uniformity=2 Uniformity-Root=1
. astrai *CC=2 *CCC=1 *VV=1 *FinalC=0 Final-C=1
. antabad *NC=1 *VoicedObstruent=2 *FinalVoice=1 *VTV=0 *VDV=1 *FinalC=1
. mãneːpon *NasalVowel=1 *VoralN=1 *NVoral=1 *LongVowel=1 *MidVowel=2 *VTV=1
. pkkszt *Labial=1 *Coronal=3 *Dorsal=2 *Geminate=1 *SibSib=1 OCP[place]=3 OCP[voice]=0
. pkkszt Agree[voice]=2 Agree[laryngeal]=2 Agree[place]=2 Agree[continuant]=2
. anpamb NasalAssimilation=1
. pitukɛtɑ Agree[back]=3 Agree[front]=3 Agree[round]=2 Agree[high]=1 Agree[low]=1
. pitɪ Agree[tense]=1
. a.trabd.al Onset=2 NoCoda=2 *Complex=2 *ComplexOnset=1 *ComplexCoda=1 *VoicedCoda=2
. ram.pak.tan CodaCond=2
. rtat.latr SonSeq=2 SyllableContact=1
"""


@pytest.mark.parametrize("line", MARKS.strip().splitlines())
def test_the_standard_constraints_count_what_they_say(line):
    given, output, *marks = line.split()
    expected = {name: int(count) for name, count in (mark.split("=") for mark in marks)}
    given = output.replace(".", "") if given == "." else given
    tableaux = maxent.counted_tableaux([(given, output)], expected, candidates="listed")
    assert list(expected.values()) in tableaux.violations.tolist()


def test_every_spelling_names_its_own_constraint():
    from fsa.mappings.library import resolved

    for row in fsa.standard_constraints().itertuples():
        assert row.violated_by and row.source
        feature = "lateral" if row.name.endswith("[F]") else "F"
        notation = fsa.Constraint.of(row.notation.replace("F]", f"{feature}]")).notation
        for name in filter(None, [row.name, *row.spellings.split("; ")]):
            assert resolved(name.replace("[F]", f"[{feature}]")).notation == notation, name


def test_the_command_lists_those_that_a_table_can_state(run, write):
    every = {row[0] for row in run("constraints").rows[1:]}
    write("segment,syllabic,voice\na,+,+\nt,-,-\nd,-,+\n", "f.csv")
    some = {row[0] for row in run("constraints", "--features", "f.csv").rows[1:]}
    assert len(every) > 50 and {"NoCoda", "Ident[F]"} <= some and "*NC" in every - some


def test_a_tables_segments_come_before_the_librarys_names(run, write):
    phonotactic = write("*N T\t1\n*S S\t2\n*V V\t3\n", "phonotactic.txt")
    shown = run("show", "--grammar", phonotactic, "--features", "arpabet")
    assert "MappingGrammar" not in shown.err
    assert [row[0] for row in shown.rows[1:]] == ["*N T", "*S S", "*V V"]
    grammar = fsa.read_mapping_grammar(write("*N T >> Max\n"), "arpabet")
    assert grammar.derive("AE M P").output.tolist() == ["AE M P"]
    assert "AE N T" not in grammar.derive("AE N T").output.tolist()
