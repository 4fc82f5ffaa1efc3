"""Ready languages, with a made-up one that is served on loopback."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import fsa
import maxent
from fsa.files import shipped
from helpers import public, refuses
from maxent.languages import catalogue
from spelled_language import dictionary_text, reading

LIST = (dictionary_text() + "-ta\tt a\nmata\tm a t ˈa\nmata\tm ˈa t a\n").encode()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder that the server has the list in. The caches are empty."""
    (folder := tmp_path / "server").mkdir()
    (folder / "toy_latn_broad.tsv").write_bytes(LIST)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    version = hashlib.sha1(b"blob %d\0" % len(LIST) + LIST).hexdigest()
    toy = catalogue.WordList("toy_latn_broad", "Toy", "ty", "broad", 603, 1.0, version)
    monkeypatch.setattr(catalogue, "word_lists", lambda: [toy])
    monkeypatch.setattr(catalogue, "_ADDRESS", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PHONOFSA_DATA", raising=False)
    yield folder
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        *((name, "deu_latn_broad") for name in ("de", "deu", "German", " GERMAN ")),
        *((name, "deu_latn_narrow") for name in ("deu_latn_narrow.tsv", "German narrow")),
        ("pt-PT", "por_latn_po_broad"),
        *((name, "eng_latn_uk_broad") for name in ("en-GB", "British English")),
        *((name, "deu_latn_broad") for name in ("de-DE", "ger")),
        ("Old English", "ang_latn_broad"),
        ("Serbo-Croatian Cyrillic", "hbs_cyrl_broad"),
        ("en", "cmudict"),
    ],
)
def test_names(name, wanted):
    assert maxent.load_language(name).source.name == wanted


def test_every_list_is_found_by_each_of_its_names():
    table = maxent.languages()
    assert table.words.min() >= 500 and table.accuracy.dropna().between(0, 1).all()
    for row in table.itertuples():
        for name in (row.list, row.code, row.language) if row.default else (row.list,):
            assert maxent.load_language(name).source.name == row.list


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Germn", "the nearest are German"),
        ("de-CH", "choose from deu_latn_broad"),
        ("", "no ready"),
    ],
)
def test_unknown_names(name, message):
    with refuses(message):
        maxent.load_language(name)


def test_the_catalogue_has_the_real_files_hashes():
    public("wikipron/yor_latn_broad.tsv")
    source = maxent.load_language("yo").source
    assert source.path().read_bytes().count(b"\n") == source.words
    shipped_hash = hashlib.sha256(shipped("english/cmudict.dict").read_bytes()).hexdigest()
    assert shipped_hash.startswith(maxent.load_language("en").source.version)


def test_it_is_fetched_and_fitted_once(served, run):
    first = run("match", "Pramo", "-n", 3, "--language", "ty", "--seed", 0)
    assert "fetching" in first.err and "fitting the speller of Toy to 602 words" in first.err
    assert "toy_latn_broad at commit 185dfcf" in first.err
    header, *rows = first.rows
    assert [reading(row[2].lower()) for row in rows] == [row[1] for row in rows]
    assert {row[header.index("list")] for row in rows} == {"wikipron/toy_latn_broad@185dfcf"}
    (served / "toy_latn_broad.tsv").unlink()
    again = run("match", "Pramo", "-n", 3, "--language", "Toy", "--seed", 0)
    assert again.out == first.out and "fitting" not in again.err


def test_every_command_takes_it(served, run, write):
    def cell(column, *arguments):
        header, row, *_ = run(*arguments, "--language", "ty").rows
        return row[header.index(column)]

    toy = maxent.load_language("ty")
    assert cell("transcription", "score", "mata") == "m ˈa t a"  # the regular variant
    assert float(cell("penalty", "score", "shomat")) == pytest.approx(
        toy.score(["ˈʃomat"]).penalty[0]
    )
    assert cell("spelled", "divide", "Cesha") == toy.divide(["Cesha"]).spelled[0] == "Ce.sha"
    assert cell("onset", "syllables", write("word\ncesha\n")) == "s"
    assert cell("shape", "syllables", "--count", "shapes") == "CV"
    assert cell("word_len", "measures", "xasha") == str(toy.measures(["xasha"]).word_len[0]) == "5"
    assert cell("transcription", "pronounce", "cisha") == "s ˈi ʃ a"
    assert cell("spelling", "spell", "ˈʃoma") == "shoma"
    spelling, word = (cell(column, "sample", "--seed", 0) for column in ("spelling", "word"))
    assert reading(spelling).replace("ˈ", "") == word.replace("ˈ", "")
    write("word,rating\npata,7\nshoma,6\nlpamn,1\n", "rated.csv")
    assert float(cell("pearson", "evaluate", "rated.csv", "--resamples", 0)) > 0.8
    assert "list" not in run("score", "mata", "--language", "ty", terminal=True).out


def test_with_no_network_the_message_says_what_to_put_where(served, run, tmp_path):
    (served / "toy_latn_broad.tsv").unlink()
    place = tmp_path / "cache" / "phonofsa" / "wikipron" / "toy_latn_broad.tsv"
    said = run("pronounce", "pata", "--language", "ty", status=2).err
    assert "/toy_latn_broad.tsv (" in said and f"save it as {place}" in said
    place.parent.mkdir(parents=True)
    place.write_bytes(LIST[:-1])
    assert "not the published file" in run("pronounce", "pata", "-l", "ty", status=2).err
    place.write_bytes(LIST)
    assert run("pronounce", "pata", "-l", "ty").rows[1][1] == "p ˈa t a"


def test_a_damaged_or_unwritable_cache_is_fitted_again(served, tmp_path):
    wanted = maxent.load_language("ty").divider.parameters
    (path,) = (tmp_path / "cache").rglob("*.fsa")
    path.write_bytes(b"half")
    assert maxent.load_language("ty").divider.parameters == wanted == fsa.load(path).parameters
    path.unlink()
    path.parent.rmdir()
    path.parent.write_text("a file in the folder's place")
    with pytest.warns(fsa.Notice, match="will be fitted again next time"):
        assert maxent.load_language("ty").divider.parameters == wanted
