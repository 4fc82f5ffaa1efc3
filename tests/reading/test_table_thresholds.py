"""Each number on which the reading of a table turns, from both sides."""

import pytest
from table_kinds import read_features, read_pairs, read_ratings, read_words, reading, words

import maxent
from fsa.sheets.cells import LETTERS_IN_A_SEGMENT, is_spaced, mostly
from fsa.sheets.header import HEADER_ROWS
from fsa.sheets.headings import LONGEST_HEADING, kinds_of
from fsa.sheets.numbers import FEWEST_SERIALS
from fsa.sheets.separators import EDGE_ROWS, SAMPLE_ROWS
from fsa.sheets.sheet import open_sheet
from helpers import refuses
from maxent.evaluation.files import FEWEST_WORDS
from maxent.tableaux.grid import MANY_VIOLATIONS
from maxent.tableaux.pairs import ALIKE
from maxent.tableaux.solvers import ROUNDING


def lines(*rows):
    return "\n".join(rows) + "\n"


def test_a_bare_majority():
    assert mostly(51, 100) and not mostly(50, 100)


def test_letters_in_a_segment():
    assert is_spaced(f"{'A' * LETTERS_IN_A_SEGMENT} " * 2)
    assert not is_spaced(f"{'A' * LETTERS_IN_A_SEGMENT} A{'A' * LETTERS_IN_A_SEGMENT}")


def test_the_longest_heading():
    assert "transcription" in kinds_of("ipa" + " x" * (LONGEST_HEADING - 1))
    assert not kinds_of("ipa" + " x" * LONGEST_HEADING)


def test_rows_of_header_above_one_number(write):
    def text(rows):
        return lines("wort,menge", *[",mal"] * (rows - 1), "p a,3")

    assert read_words(write(text(HEADER_ROWS))) == [("p a",)]
    assert reading(read_words, write(text(HEADER_ROWS + 1))).error


def test_rows_above_the_header(write):
    def text(titles):
        return lines(*["From my notes"] * titles, "Input,Output,Frequency,A", "x,a,1,0", "x,b,1,1")

    assert maxent.read_tableaux(write(text(EDGE_ROWS - 1))).constraints == ["A"]
    with refuses("there is no header"):
        maxent.read_tableaux(write(text(EDGE_ROWS)))


def test_the_sample_is_all_of_a_short_file_and_spread_over_a_long_one(write):
    assert len(open_sheet(write(lines(*["p a"] * SAMPLE_ROWS))).sample) == SAMPLE_ROWS
    sheet = open_sheet(write(lines(*["pa"] * 5 * SAMPLE_ROWS, *["t a k a t a"] * 5 * SAMPLE_ROWS)))
    assert len(sheet.sample) <= SAMPLE_ROWS + 2 * EDGE_ROWS
    for sample in sheet.lines, [cells[0] for _, cells in sheet.sample]:
        assert sample.count("pa") / len(sample) == pytest.approx(0.5, abs=0.1)


def test_the_fewest_row_numbers(write):
    def text(size):
        rows = (f"{size - i},{word},{i % 2}.5" for i, word in enumerate(words(size)))
        return lines("riga,ipa,voto", *rows)

    assert read_ratings(write(text(FEWEST_SERIALS)))[0][1] == 0.5
    with refuses("not clear which column holds the ratings"):
        read_ratings(write(text(FEWEST_SERIALS - 1)))


def test_the_fewest_rated_words(write):
    rows = [f"{word},4" for word in words(FEWEST_WORDS)]
    assert len(read_ratings(write(lines("ipa,rating", *rows)))) == FEWEST_WORDS
    with refuses("a correlation needs more"):
        read_ratings(write(lines("ipa,rating", *rows[1:])))


def test_many_violations(write):
    def read(most):
        text = lines("Input,Output,N,Max", f"x,a,{most},0", "x,b,0,1")
        return maxent.read_tableaux(write(text), observed=False)

    assert read(MANY_VIOLATIONS).constraints == ["Max"]
    with refuses("may be the frequency or a constraint"):
        read(MANY_VIOLATIONS - 1)


def test_the_rounding_of_a_solvers_figures(write):
    def read(error):
        rows = f"x,a,3,0,{0.7 + error:.4f}", f"x,b,1,0,{0.3 + error:.4f}"
        return maxent.read_tableaux(write(lines("Input,Output,Frequency,Max,Predicted", *rows)))

    assert read(0.9 * ROUNDING).constraints == ["Max"]
    with refuses("'Predicted' is headed like"):
        read(1.1 * ROUNDING)


def test_how_alike_a_pair_is(write):
    def text(shared):
        return lines(f"{'a' * 10},{'a' * shared}{'o' * (10 - shared)}", "bad,bat", "dab,dap")

    assert len(read_pairs(write(text(round(10 * ALIKE))))) == 3
    with refuses("may be headings"):
        read_pairs(write(text(round(10 * ALIKE) - 1)))


@pytest.mark.parametrize(("marked", "first"), [(2, "pat"), (3, None), (4, "/pad/")])
def test_slashes_turn_the_columns_round_only_by_a_wide_margin(write, marked, first):
    found = reading(read_pairs, write(lines(*["pat,/pad/"] * marked, *["pat,pad"] * (6 - marked))))
    assert (found.rows and found.rows[0][0]) == first


@pytest.mark.parametrize(("short", "first"), [(2, "p"), (3, None), (4, "hi")])
def test_a_feature_table_is_turned_only_by_a_wide_margin(write, short, first):
    names = ["hi", "lo", "bk", "rd"][:short] + ["voice", "nasal", "cont", "labial"][: 6 - short]
    found = reading(read_features, write(lines(",p,b", *(f"{name},+,-" for name in names))))
    assert (found.rows and found.rows[0][0]) == first


@pytest.mark.parametrize(("twice", "constraints"), [(2, ["B"]), (3, None), (4, ["A", "B"])])
def test_rows_are_responses_only_by_a_wide_margin(write, twice, constraints):
    rows = [f"{name},{rival}" for name in "uvwxyz" for rival in ("a,1,0", "b,0,1")]
    path = write(lines("Input,Output,A,B", *rows, *rows[: 2 * twice : 2]))
    found = reading(maxent.read_tableaux, path)
    assert (found.rows and found.rows.constraints) == constraints


@pytest.mark.parametrize(("worded", "is_refused"), [(3, True), (4, False)])
def test_a_column_is_a_remark_only_by_a_wide_margin(write, worded, is_refused):
    rows = [f"x,c{i},1,{i},{'rare' if i < worded else 1}" for i in range(6)]
    found = reading(maxent.read_tableaux, write(lines("Input,Output,Count,A,B", *rows)))
    assert "'rare' is not a number" in str(found.error) if is_refused else "'B'" in found.said


@pytest.mark.parametrize(("worded", "is_refused"), [(3, True), (4, False)])
def test_a_column_of_counts_is_passed_over_only_by_a_wide_margin(write, worded, is_refused):
    rows = [f"bad,bat,{'often' if i < worded else 2}" for i in range(6)]
    found = reading(read_pairs, write(lines("input,output,frequency", *rows)))
    assert "line 2: 'often'" in str(found.error) if is_refused else "not used" in found.said
