"""Real documents, compiled: none may lose a character or run off its page."""

import random
import re
import string

import pytest

import fsa
import maxent
from fsa.files import shipped
from maxent.tableaux import latex
from maxent.tableaux.markup import TableauText
from tex import ENGINES, compiled

HOSTILE = [
    *(r"\input{/none}", r"\end{document}", "}{", "%", "^^M", "[1em]", "*", "a&b#_$~", "\\"),
    *('"a" `b\' <<c>> --- ,, !` ?` |', "%\u0303", "\u0303", "t\u0361", "a\nb\x00\x7f\ufffd\u202e"),
]
OTSOFT = (
    "\t\t\tIdent(voice)\tNo <Coda>\tMax\tDep\n\t\t\tId\tNC\tF\tF\nbɛd\tbɛt\t1\t1\t1\n\tbʊd\t0\n"
)


def tableau(candidates, names, input="/bɛd/"):
    body = [[candidate, *["1"] * len(names), "0.50"] for candidate in candidates]
    header = [[input, *names, "predicted"], ["weight", *["12.34"] * len(names), ""]]
    return TableauText(header, body, len(names), {0})


def every_sign():
    """The characters that can be drawn, and the letters and marks that the toolkit knows."""
    signs = []
    for name, column in ("latex", 0), ("letters", 1), ("marks", 1), ("spellings", 0):
        for line in shipped(f"ipa/{name}.tsv").read_text("utf-8").splitlines()[1:]:
            signs += line.split("\t")[column].replace("◌", "ɛ").split()
    return list(dict.fromkeys(signs))


def everything():
    signs, rng = every_sign(), random.Random(0)
    pool = [*signs, *string.punctuation, *"\u0301\u0361\u035c\u032a˥˩жi漢"]
    tables = [
        tableau([" ".join(signs[i : i + 12]) for i in range(0, len(signs), 12)], ["*ŋ#"]),
        tableau(["t̪͡s̪ʰ", "ĩ́ː", "N̥", "ma˧˥˩", "ⁿdç"], HOSTILE),
        *(tableau([text], [text], text) for text in HOSTILE),
        tableau(["".join(rng.choices(pool, k=8)) for _ in range(90)], ["Max"]),
        tableau(["bʊt" * 400, "W" * 90], ["*(" + "p p | " * 200 + ")", "m" * 900], "ɛ" * 300),
        tableau(["bʊt"] * 45, [f"Ident[feature {number}]" for number in range(40)]),
    ]
    with fsa.notices(lambda _: None):
        return latex.document(tables)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_document_compiles_as_it_is(engine, tmp_path):
    assert int(re.search(r"\((\d+)\s+pages", compiled(everything(), engine, tmp_path))[1]) > 5


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_file_goes_into_a_narrow_paper_twice(engine, tmp_path):
    table = tableau(["t͡ʃʊ̃ŋ"] * 50, [f"*ɛ{number}" for number in range(20)])
    (tmp_path / "tableaux.tex").write_text(latex.document([table]), "utf-8")
    paper = r"""\documentclass[twocolumn,12pt]{article}\usepackage{graphicx,pifont,tipa,tone}
        \newcommand{\fit}{mine}\begin{document}\input{tableaux}\input{tableaux}
        \typeout{still \fit}\end{document}"""
    assert "still mine" in compiled(paper, engine, tmp_path)


def test_the_check_sees_a_lost_character_and_a_wide_box(tmp_path):
    for body in "ʊ", r"\mbox{" + "wide " * 50 + "}":
        with pytest.raises(AssertionError, match=r"Missing character|Overfull"):
            paper = rf"\documentclass{{article}}\begin{{document}}a{body}\end{{document}}"
            compiled(paper, "lualatex", tmp_path)


def test_parts_hold_each_cell_once_under_its_heading():
    names = [f"K{column}" for column in range(60)]
    body = [[f"r{row}", *(f"r{row}{name}" for name in names)] for row in range(100)]
    source = latex.document([TableauText([["in", *names]], body, len(names))])
    cells = []
    for part in source.split(r"\begin{tabular}")[1:]:
        head, *rows = (line.split(r" \\")[0] for line in part.splitlines() if " & " in line)
        for label, *own in (row.split(" & ") for row in rows):
            assert own == [label + name for name in re.findall(r"K\d+", head)]
            cells += own
    assert sorted(cells) == sorted(cell for row in body for cell in row[1:])


def test_headings_are_turned_only_if_they_must_be():
    assert "rotatebox{90}" not in latex.document([tableau(["a"], ["Max", "Dep"])])
    assert latex.document([tableau(["a"], ["Ident[voice]"] * 9)]).count("rotatebox{90}") == 10


def test_abbreviations_head_the_columns_unless_two_are_alike(write):
    tableaux = maxent.read_tableaux(write(OTSOFT))
    source, page = maxent.tableaux_latex(tableaux), maxent.tableaux_html(tableaux)
    assert "bɛd & Id & NC & Max & Dep & frequency" in source and "Id: Ident(voice)" in source
    assert "<th>NC</th>" in page and "NC: No &lt;Coda&gt;" in page


def test_a_long_name_is_numbered_apart_from_the_others():
    source = latex.document([tableau(["a"], ["C2", "x" * 60])])
    assert "& C2 & C2′ &" in source and "C2′: x" in source


def test_characters_that_only_a_font_has_are_named():
    with pytest.warns(fsa.Notice, match="numbers of ж in their place"):
        assert r"\character{ж}{\spare{0436}}" in latex.document([tableau(["жʊ"], ["Max"])])
