"""The command derive with rules and with strata, and its typeset derivations."""

import re
from itertools import product
from pathlib import Path

import pytest

import fsa
import maxent
from fsa import limits
from maxent.commands.layout import in_blocks
from tex import ENGINES, compiled

FILES = {
    "rules.txt": "Voicing: t → d / V _ V\nApocope: a → ∅ / _ # (optional)",
    "codas.txt": "Devoicing: [-son] → [-voice] / _ $",
    "syllables.txt": "Onset, *Complex >> NoCoda",
    "weights.txt": "*FinalVoice\t3\nIdent[voice]\t1",
    "ties.txt": "*FinalVoice >> Max, Ident-I->O[voice]",
    "free.txt": "Ident[voice] 0",
}


@pytest.fixture(autouse=True)
def files(write):
    for name, text in FILES.items():
        write(text, name)


def test_a_pipe_gets_a_row_for_each_derivation(run):
    assert run("derive", "pa+ta", "p i", "pXt", "--rules", "rules.txt").rows == [
        ["input", "Voicing", "Apocope", "output", "problem"],
        ["pa+ta", "pa+da", "pa+d", "pad", ""],
        ["pa+ta", "pa+da", "", "pada", ""],
        ["p i", "", "", "p i", ""],
        ["pXt", "", "", "", "'X' is not IPA; correct it, or give --features"],
    ]


def test_a_terminal_gets_a_row_for_each_rule(run):
    lines = run("derive", "pati", "pXt", "--rules", "rules.txt", terminal=True).out.splitlines()
    assert [line.split() for line in lines] == [
        ["underlying", "/pati/", "/pXt/"],
        ["Voicing", "padi"],
        ["Apocope", "—"],
        ["surface", "[padi]", "?"],
    ]
    blocks = in_blocks([["a", "bbb", "ccc", "ddd"], ["e", "f", "g", "h"]], 13)
    assert "".join(blocks) == "a  bbb  ccc\ne  f    g\n\na  ddd\ne  h\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rules_as_windows_saves_them(run, write, encoding):
    write(("\r\n" + FILES["rules.txt"].replace("\n", "\u00a0\r\n")).encode(encoding), "saved.txt")
    saved, plain = (run("derive", "ata", "--rules", name) for name in ("saved.txt", "rules.txt"))
    assert saved.out == plain.out


def test_rules_as_a_spreadsheet_saves_them(run, write):
    from openpyxl import Workbook

    book, rule = Workbook(), "[-son, -cont] → [-voice] / _ #"
    for row in ["Name", "Rule"], [], ["Devoicing", rule]:
        book.active.append(row)
    book.save("saved.xlsx")
    write(f'Name,Rule\r\n,\r\nDevoicing,"{rule}"\r\n', "saved.csv")
    write(f'Name\tRule\r\n\t\r\nDevoicing\t"{rule}"\r\n', "saved.txt")
    for name in "saved.xlsx", "saved.csv", "saved.txt":
        for option in "--rules", "--stratum":
            rows = run("derive", "lod", option, name).rows
            assert rows == [["input", "Devoicing", "output"], ["lod", "lot", "lot"]]
    write("", "saved.docx")
    assert "as plain text" in run("derive", "a", "--rules", "saved.docx", status=2).err


def test_grammars_cut_affricates_as_rules_do(run, write):
    words = "bʊdʒ", "bʊd͡ʒ", "b ʊ dʒ", "b ʊ d ʒ", "badʑ", "bad+ʒ", "badz"
    write("*[-son,+voice] # >> Max, Dep >> Ident[voice]", "grammar.txt")
    write("[-son] → [-voice] / _ #", "final.txt")
    for name in "grammar.txt", "final.txt":
        result = run("derive", *words, "--stratum", name)
        outputs = [row[-1] for row in result.rows[1:]]
        assert outputs == ["bʊtʃ", "bʊt͡ʃ", "b ʊ tʃ", "b ʊ d ʃ", "batɕ", "badʃ", "bads"]
        assert "dz in a word is two segments" in result.err
    named = fsa.MappingGrammar.compile(None, ["*dʒ", "Max", "Ident[voice]"], ranked=True)
    assert list(named.derive(["adʒa", "ad͡ʒa"]).output) == ["atʃa", "at͡ʃa"]


def test_a_fit_cuts_affricates_so_too_unless_told(run, write):
    write("input\toutput\nbadʒ\tbatʃ\nbadʒa\tbadʒa\nbad\tbat\n", "pairs.tsv")
    write("*[-son,+voice] #\nIdent[voice]", "constraints.txt")
    fit = "fit", "mappings", "pairs.tsv", "--constraints", "constraints.txt", "-o", "fit.fsa"
    run(*fit)
    assert run("derive", "adʒ", "-m", "fit.fsa").rows[1][1] == "atʃ"
    run(*fit, "--read", "tʃ=t ʃ", "--read", "dʒ=d ʒ")
    assert "dʒ" not in fsa.load("fit.fsa").inventory.segments


def test_a_rankings_winners_do_not_depend_on_the_other_inputs():
    ranking = ["*C C", "*[+voice,-son] #", "Max", "Dep", "Ident[voice]"]
    grammar = fsa.MappingGrammar.compile(None, ranking, ranked=True)
    words = ["".join(letters) for size in (1, 2, 3) for letters in product("adt", repeat=size)]
    alone = [row for word in words for row in grammar.derive(word).values.tolist()]
    assert grammar.derive(words).values.tolist() == alone


def test_rules_see_the_syllables_that_a_grammar_built(run):
    result = run("derive", "ab+da", "--stratum", "syllables.txt", "--stratum", "codas.txt")
    assert result.rows[0] == ["input", "syllables", "Devoicing", "output"]
    assert result.rows[1][-1] == "ap.da" and "syllables: GEN" in result.err


def test_a_weighted_stratum_hands_on_its_likeliest_output(run):
    head, *rows = run("derive", "ata", "--stratum", "rules.txt", "--stratum", "weights.txt").rows
    assert head[3:] == ["weights", "weights probability", "output"]
    assert [row[-1] for row in rows] == ["at", "ada"]
    alone = run("derive", "ad", "--grammar", "weights.txt").rows[1]
    assert float(rows[0][4]) == pytest.approx(float(alone[2]))


def test_ties_go_on_and_a_model_is_a_stratum(run):
    fsa.read_mapping_grammar("ties.txt").save("ties.fsa")
    for name in "ties.txt", "ties.fsa":
        head, *rows = run("derive", "pad", "--stratum", name, "--stratum", name).rows
        assert head[1:3] == ["ties 1", "ties 2"] and {row[-1] for row in rows} == {"pa", "pat"}


def test_an_input_that_a_stratum_cannot_take_keeps_its_row(run):
    result = run("derive", "a!", "t" * 11, "a", "--stratum", "free.txt", "--stratum", "rules.txt")
    assert [row[-2] for row in result.rows[1:]] == ["", "", "∅", "a"]
    assert "in free" in result.rows[1][-1] and f"{limits.READINGS:,} outputs" in result.rows[2][-1]


def test_each_input_has_its_own_cause_when_none_gets_through(run):
    for words in ["a!"], ["a!", "t?"]:
        result = run("derive", *words, "--stratum", "ties.txt", "--stratum", "rules.txt", status=2)
        assert "in ties" in result.err and "!" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rules rules.txt --grammar ties.txt", "--stratum before each"),
        ("--rules rules.txt --best 2", "--best does not go with --rules"),
        ("--rules rules.txt --ranked", "--ranked does not go with --rules"),
        ("--stratum ties.txt --contenders", "does not go with --stratum"),
        ("--rules ties.txt", "ties.txt, line 1: this is a ranking"),
        ("--grammar rules.txt", "give it with --rules"),
        ("--rules missing.txt", "missing.txt"),
        ("--stratum other.fsa", "does not map inputs to outputs"),
    ],
)
def test_mistakes_are_named(run, options, message):
    fsa.Grammar.compile(fsa.Inventory.of({"a": "+voice"}), {"*a": 1.0}).save("other.fsa")
    assert message in run("derive", "a", *options.split(), status=2).err


def test_the_library_refuses_what_is_no_stratum_or_derivation():
    with pytest.raises(fsa.InputError, match="are OrderedRules or MappingGrammars"):
        fsa.derive_strata("a", ["a → e"])
    with pytest.raises(fsa.InputError, match="no derivations"):
        maxent.derivations_html({"word": ["a"]})


def test_a_rules_name_stays_text_in_html(run, write):
    write("Fish & 'chips': a → e", "named.txt")
    run("derive", "a", "--rules", "named.txt", "--typeset", "out.html")
    assert "<td>Fish &amp; &#x27;chips&#x27;</td><td>e</td>" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize("engine", ENGINES)
def test_long_and_wide_derivations_compile(run, write, engine, tmp_path):
    rule = "V[αhigh] → [+round, +back, -low] / V[+round, αhigh] C₀ _ {Cᵢ, #} (iterative)\n"
    write(rule + "∅ → ə / _ ʔ $\n" + "Vː → Ṽ\n" * 45, "long.txt")
    run("derive", *["ˈʂuːt+hinʔ"] * 9, "--rules", "long.txt", "--typeset", "out.tex")
    log = compiled(Path("out.tex").read_text("utf-8"), engine, tmp_path)
    assert int(re.search(r"\((\d+)\s+pages", log)[1]) > 1


def test_a_rule_that_its_own_commas_cut_is_refused(run, write):
    refused = run("derive", "ab", "--rules", write("b, d → p, t / _ #\n", "r.csv"), status=2)
    assert "line 1" in refused.err and "commas cut" in refused.err
    quoted = write('Devoicing,"b, d → p, t / _ #"\n', "r.csv")
    assert run("derive", "ab", "--rules", quoted).rows[1][-1] == "ap"
