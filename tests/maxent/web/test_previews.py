"""A file as it was read, the correcting of that, and an ambiguous file's question."""

import html
import json
import re

import pytest

import maxent
from visitor import rows

TWO_COLUMNS = b"p a d\tp a t\nb a d\tb a t\nd a b\td a p\n", "two.txt"


def roles(job):
    return [column["role"] for column in job.end["preview"]["columns"]]


def answers(visitor, job):
    found = re.findall(r'<button name="answer" value="(.*?)".*?>(.*?)<', visitor.get(job).text)
    return {html.unescape(label): html.unescape(value) for value, label in found}


def test_a_list_is_shown_with_its_roles_and_profile_and_both_can_be_corrected(visitor):
    text = "My list\nipa,other,freq\n" + "yaka,ʃiki,3\nmoyo,ʃoʃo,2\n" * 6
    job = visitor.send("learn?preview=lexicon", lexicon=(text.encode(), "list.csv"))
    preview, (item,) = job.end["preview"], visitor.workspace.items()
    assert roles(job) == ["words", "not used", "counts"]
    assert preview["rows"][0] == ["yaka", "ʃiki", "3"] and len(preview["rows"]) == 8
    assert preview["profile"][0] == {"Grapheme": "y", "IPA": "j", "count": 12}

    signs = {"sign": ["y", "a"], "was": ["j", "a"], "sound": ["ʝ", "a"], "read": "y=y, k=q"}
    job = visitor.send("learn", lexicon_kept=item.id, **signs)
    assert "--read k=q --read 'y=ʝ'" in job.command_line and "a=a" not in job.command_line

    other = preview["columns"][1]["others"]["words"]
    job = visitor.send("learn?preview=lexicon", lexicon_kept=item.id, answer=["", other])
    assert roles(job)[1] == "words" and job.form.entries["column"].text == "other"
    assert visitor.client.get("/workspace").text.count("<h3") == 2  # the list, and one job


@pytest.mark.parametrize("screen", ["score", "explain", "divide", "pronounce", "spell", "match"])
def test_a_file_of_words_is_shown_as_it_will_be_read(screen, visitor):
    listed = "My stimuli;;\nID;Form;Other\n001;kæt;kɪt\n002;dɑɡ;dɪɡ\n".encode(), "items.csv"
    job = visitor.send(f"{screen}?preview=words", words=listed)
    preview = job.end["preview"]
    assert roles(job)[1] == "words" and preview["rows"][0] == ["001", "kæt", "kɪt"]
    other = preview["columns"][2]["others"]["words"]
    assert roles(visitor.send(f"{screen}?preview=words", words=listed, answer=other))[2] == "words"


def test_a_tableaus_column_has_one_use_at_a_time(visitor):
    job = visitor.send("tableaux?preview=tableaux")
    assert roles(job) == ["inputs", "candidates", "counts", *["constraints"] * 4]
    ignored = job.end["preview"]["columns"][4]["others"]["not used"]
    job = visitor.send("tableaux", answer=ignored, keep_columns="*CC, Max")
    assert [row["constraint"] for row in rows(job)] == ["*Coda", "Max", "Dep"]
    assert job.form.entries["keep_columns"].text == "Max"


@pytest.mark.parametrize(
    ("screen", "field", "first"),
    [("induce", "pairs", "inputs"), ("ratings", "ratings", "words"), ("derive", "grammar", "")],
)
def test_other_files_are_shown_and_nothing_is_fitted(screen, field, first, visitor):
    job = visitor.send(f"{screen}?preview={field}")
    assert roles(job)[0] == first and not job.result and not visitor.workspace.items()


def test_a_model_is_described_and_an_empty_field_runs_nothing(visitor, tmp_path):
    maxent.fit_ngram(["p a"]).save(path := tmp_path / "m.fsa")
    job = visitor.send("score?preview=model", model=(path.read_bytes(), path.name))
    assert "over 2 segments" in job.end["preview"]["summary"]
    assert "upload one" in visitor.error(visitor.send("fit-edges?preview=lexicon"), "lexicon")


def test_a_doubt_about_columns_is_answered_with_a_button(visitor):
    job = visitor.send("learn?preview=lexicon", lexicon=TWO_COLUMNS)
    assert job.end["preview"]["rows"][0] == ["p a d", "p a t"]
    offered = answers(visitor, job)
    assert [*offered] == ["Column: 1", "Column: 2"]
    job = visitor.send("learn", lexicon=TWO_COLUMNS, answer=offered["Column: 2"])
    assert [row["segment"] for row in rows(job)] == ["a", "b", "d", "p", "t"]


def test_a_doubt_about_a_sign_is_answered_with_a_button(visitor):
    words = "\n".join(["yaka", "moyo", "kaya", "yum", "yip", "tyk", "pat", "kim"] * 5)
    offered = answers(visitor, visitor.send("learn", lexicon=words))
    assert [*offered] == ["Read: y=j if it is a glide", "Read: y=y if it is a vowel"]
    for answer, syllabic in zip(offered.values(), "-+", strict=True):
        table = rows(visitor.send("learn", lexicon=words, answer=answer))
        assert [row["syllabic"] for row in table if row["segment"] == "y"] == [syllabic]


@pytest.mark.parametrize("answer", ["[", "3", '[["nothing", "x"]]', json.dumps([["read"]])])
def test_an_answer_that_means_nothing_changes_nothing(answer, visitor):
    assert visitor.start("learn", answer=answer).command_line.endswith("lexicon.txt --counts")
