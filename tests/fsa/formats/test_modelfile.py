import json
import zipfile

import numpy as np
import pytest

import fsa
import maxent
from fsa.files import replacing
from fsa.formats.tables import table_text
from helpers import ROOT, TOY, refuses, strings

GRAMMAR = fsa.Grammar.compile(TOY, {"*a b": 1.25, "*i i (tier=[+syllabic])": 2}, max_length=4)
KEPT = ROOT / "tests" / "models"


@pytest.fixture
def path(tmp_path):
    GRAMMAR.save(tmp_path / "m.fsa")
    return tmp_path / "m.fsa"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["model.json"])
    change(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"model.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize("name", sorted(path.name for path in KEPT.glob("*.fsa")))
def test_files_of_released_formats_still_open_whole(name, tmp_path):
    """These files are never regenerated: each stands for what users have saved."""
    model, expected = fsa.load(KEPT / name), json.loads((KEPT / "expected.json").read_text())[name]
    model.save(tmp_path / name)
    for opened in model, fsa.load(tmp_path / name):
        if "division" in expected:
            divided = maxent.divide(expected["words"], opened)
            assert divided.division.tolist() == expected["division"]
            assert divided.probability.tolist() == pytest.approx(expected["probability"], abs=1e-12)
        if "readings" in expected:
            read = opened.pronounce(expected["words"], 2)
            assert read.transcription.tolist() == expected["readings"]
            assert read.probability.tolist() == pytest.approx(expected["probability"], abs=1e-6)
            assert opened.spell(expected["readings"]).spelling.tolist() == expected["spellings"]
        if "outputs" in expected:
            inputs = np.repeat(expected["words"], 3).tolist()
            for word, output, p in zip(
                inputs, expected["outputs"], expected["probability"], strict=True
            ):
                assert opened.probability(word, output).probability.item() == pytest.approx(p)
        for column in {"penalty", "logprob"} & expected.keys():
            scores = opened.score(expected["words"])[column]
            assert scores.tolist() == pytest.approx(expected[column], abs=1e-12)
        shown = opened.show()
        assert list(shown.shape) == expected["show"]
        weights = shown["count" if "readings" in expected else "weight"]
        assert weights[np.isfinite(weights)].sum() == pytest.approx(expected["weights"])
        assert (opened.parameters, opened.info) == (expected["parameters"], expected["info"])


def test_saving_is_repeatable(path, tmp_path):
    fsa.load(path).save(tmp_path / "again.fsa")
    assert (tmp_path / "again.fsa").read_bytes() == path.read_bytes()


def test_a_newer_file_asks_for_an_upgrade(path):
    rewrite(path, lambda manifest: manifest.update(version=99))
    with refuses("version 99, newer.*upgrade"):
        fsa.load(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m["model"]["fields"].update(log_z=0.0),
        lambda m: m.update(format="other"),
        lambda m: m.update(version="1"),
        lambda m: m.pop("model"),
    ],
)
def test_an_edited_file_is_refused(path, change):
    rewrite(path, change)
    with refuses("damaged"):
        fsa.load(path)


def test_random_damage_never_changes_a_score(path):
    data, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    expected = GRAMMAR.score(strings(2))["logprob"]
    for trial in range(1500):
        damaged = bytearray(data[: random.integers(1, len(data))] if trial % 10 == 0 else data)
        for place in random.integers(len(damaged), size=1 + trial % 3):
            damaged[place] = random.integers(256)
        path.write_bytes(damaged)
        try:
            assert (fsa.load(path).score(strings(2))["logprob"] == expected).all()
        except fsa.InputError:
            refused += 1
    assert refused > 1000


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_tables_keep_text_as_text_and_numbers_exact():
    part = {"word": ["=1+1", '"a\tb'], "x": np.array([1 / 3, np.nan]), "y": np.array([-np.inf, 2])}
    assert "".join(table_text([part])) == 'word\tx\ty\n=1+1\t0.3333333333333\t-inf\n"""a b"\t\t2\n'
    assert "".join(table_text([part], "csv")).splitlines()[1] == "'=1+1,0.3333333333333,-inf"
    rows = json.loads("".join(table_text([part, part], "json")))
    assert rows[2:] == [
        {"word": "=1+1", "x": 1 / 3, "y": "-Infinity"},
        {"word": '"a\tb', "x": None, "y": 2},
    ]


def test_json_may_begin_with_a_part_that_has_no_rows():
    assert json.loads("".join(table_text([{"a": []}, {"a": [1]}], "json"))) == [{"a": 1}]
