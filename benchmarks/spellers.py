"""Spellers: `accuracy` and `speed` on SIGMORPHON 2021, `stimuli`, and the ready `languages`.

`accuracy dev` is what the recipe was chosen by. `speed` needs Phonetisaurus 0.3.0 to be importable.
`languages` rewrites the accuracies in data/languages.tsv, for each list that it can find or fetch.
"""

import sys
import unicodedata
import warnings
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import fsa
import maxent
from benchmarks.common import PHONOFSA, data, process, seconds, table, write_lines
from fsa.arrays import Array
from fsa.files import shipped
from maxent.languages.catalogue import word_lists

SETS = "low", "medium", "high"
PRONOUNCED = 50_000
TEMPLATES = 100


def entries(path: Path) -> list[tuple[str, str]]:
    """A file's spellings, each with its transcription."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [(spelling, unicodedata.normalize("NFC", word)) for spelling, word in rows]


def training_files(size: str) -> list[Path]:
    """Those of one of the `SETS`."""
    return sorted(data(f"spellings/{size}").glob("*_train.tsv"))


def beside(train: Path, part: str) -> Path:
    """The same language's `dev` or `test` file."""
    return train.with_name(train.name.replace("train", part))


def calibration_error(chances: Array, are_right: Array) -> float:
    """The expected calibration error, over ten bins of equal width."""
    bins = np.minimum((chances * 10).astype(int), 9)
    return float(abs(np.bincount(bins, chances - are_right)).sum() / len(chances))


def accuracy(part: str = "test") -> None:
    """Per cent of words wrong, by the speller and by its exported n-gram; and calibration."""
    rows = []
    for size in SETS:
        wrong, exported, chances, are_right = {}, [], [], []
        for path in training_files(size):
            speller = maxent.fit_spellings(fsa.read_lexicon(path))
            spellings, truth = zip(*entries(beside(path, part)), strict=True)
            found = speller.pronounce(spellings)
            are_right.append(found.transcription.to_numpy() == truth)
            chances.append(found.probability.fillna(0).to_numpy())
            wrong[path.name.removesuffix("_train.tsv")] = 100 * (1 - are_right[-1].mean())
            exported.append(100 * np.mean(np.array(_by_export(speller, spellings)) != truth))
        error = calibration_error(np.concatenate(chances), np.concatenate(are_right))
        each = ", ".join(f"{name} {value:.1f}" for name, value in wrong.items())
        figures = np.mean(list(wrong.values())), np.mean(exported)
        rows.append([size, *(f"{value:.1f}" for value in figures), f"{error:.3f}", each])
    table(["sets", "wrong", "by the exported n-gram", "calibration error", "each"], rows)


def _by_export(speller: fsa.Speller, spellings: tuple[str, ...]) -> list[str]:
    import pynini

    fst, found = speller.to_fst(), []
    for spelling in spellings:
        names = ["<space>" if c == " " else c for c in unicodedata.normalize("NFD", spelling)]
        try:
            word = pynini.accep(" ".join(names), token_type=fst.input_symbols())
            found.append(pynini.shortestpath(word @ fst).string(fst.output_symbols()))
        except (pynini.FstOpError, pynini.FstStringCompilationError):
            found.append("")
    return found


def speed() -> None:
    """Both programs as whole commands, and then ours in a process that is already running."""
    peer, rows = import_module("phonetisaurus"), []
    with TemporaryDirectory() as name:
        folder = Path(name)
        for size in SETS:
            times, wrong = [], []
            for path in training_files(size):
                # It reads no spaces, and does better with accents apart.
                def plain(text: str) -> str:
                    return unicodedata.normalize("NFD", text).replace(" ", "~")

                lexicon = {plain(a): [b.split()] for a, b in entries(path)}
                test = entries(beside(path, "test"))
                words = [test[i % len(test)][0] for i in range(PRONOUNCED)]
                theirs, ours = folder / "peer.fst", folder / "ours.fsa"
                listed = write_lines(folder / "words.txt", words)
                own = [seconds(peer.train, lexicon, theirs, repeats=1)]
                own.append(process(PHONOFSA, "fit", "spellings", path, "-o", ours).seconds)
                own.append(seconds(maxent.fit_spellings, entries(path), repeats=1))
                own.append(seconds(list, peer.predict(map(plain, words), theirs), repeats=1))
                own.append(process(PHONOFSA, "pronounce", "--file", listed, "-m", ours).seconds)
                own.append(seconds(fsa.load(ours).pronounce, words))
                times.append(own)
                said = dict(peer.predict((plain(a) for a, _ in test), theirs))
                said = {a: unicodedata.normalize("NFC", " ".join(b)) for a, b in said.items()}
                wrong.append(np.mean([said.get(plain(a)) != b for a, b in test]))
            cells = []
            for peers, *others in np.mean(times, axis=0).reshape(2, 3):
                cells += [f"{peers:.2f} s", *(f"{t:.2f} s ({peers / t:.1f}×)" for t in others)]
            rows.append([size, f"{100 * np.mean(wrong):.1f}", *cells])
    jobs = [f"{job}: {who}" for job in ("fit", "read") for who in ("peer", "command", "library")]
    table(["sets", "peer wrong", *jobs], rows)


def stimuli(*names: str) -> None:
    """How many of the spellings of `match` and of `sample` are pronounced as the word meant."""
    rows = []
    for name in names or ("en", "de", "nl", "is", "tr", "hi", "th", "ko", "yo", "vi"):
        language = maxent.load_language(name)
        spellings = sorted({s for s in language.lexicon.spellings or () if 3 < len(s) < 9})
        templates = np.random.default_rng(0).choice(spellings, TEMPLATES, replace=False).tolist()
        matches = language.match(templates, 5, seed=0)
        plain = language.model.sample(500, 0)
        spelled = language.speller.spell(plain).assign(word=plain)
        drawn = maxent.spelled_sample(500, 0, language.model, language.speller)
        shares = []
        for found in matches[matches.word != ""], drawn, spelled:
            said = language.speller.pronounce(found.spelling.tolist()).transcription.to_numpy()
            shares.append(f"{100 * np.mean(said == found.word.to_numpy()):.1f}")
        rows.append([language.source.language, (matches.word != "").sum(), *shares])
    table(["language", "matches", "`match`", "`sample`", "`spell` of any draw"], rows)


def languages() -> None:
    """Write each speller's held-out accuracy into the catalogue."""
    path = shipped("languages.tsv")
    header, *rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    for source, row in zip(word_lists(), rows, strict=True):
        try:
            info = maxent.Language(source, lambda line: None).speller.info
        except fsa.InputError as error:
            print(source.name, error, flush=True)
            continue
        row[header.index("accuracy")] = f"{info['held_out_accuracy']:.3f}"
        print(source.name, info["held_out_accuracy"], flush=True)
    write_lines(path, map("\t".join, [header, *rows]))


if __name__ == "__main__":
    warnings.simplefilter("ignore", fsa.Notice)
    job, *arguments = sys.argv[1:] or ["accuracy"]
    globals()[job](*arguments)
