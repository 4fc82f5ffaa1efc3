"""Every command and its library call on a small input, a usual one, and ten times that."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import fsa
import maxent
from benchmarks.common import PHONOFSA, process, seconds, table, write_lines, write_tableaux
from fsa.segments.segment import without_stress
from maxent.english.dictionary import dictionary

Make = Callable[[Path, int], Path]
_CONSTRAINTS = ["*[]", "*# NG", "*HH #", "*[-tense] #", "*[+stress][+stress]", "*[+nasal][-voice]"]
_DEVOICING = [
    "*[-sonorant,+voice] #\t9",
    "Ident[voice]\t6",
    "Ident[^voice]\t12",
    "Max\t11",
    "Dep\t14",
]


@dataclass(frozen=True)
class Job:
    """`{}` in `arguments` is the input, which `call` takes too; `{n}` is its size."""

    arguments: str
    call: Callable[[Any], Any]
    make: Make | None
    sizes: tuple[int, ...]


def jobs() -> list[Job]:
    """The inputs are drawn from the CMU dictionary, or made from it."""
    cmu, english, read = fsa.read_lexicon("cmudict"), maxent.load_model(), fsa.read_lexicon
    usable = [
        word for word in np.random.default_rng(0).permutation(cmu.words).tolist() if "1" in word
    ]

    def words(path: Path, count: int) -> Path:
        return write_lines(path, np.resize(np.array(usable, object), count))

    entries = np.random.default_rng(0).permutation(
        [f"{word}\t{variants[0]}" for word, variants in dictionary().items() if word.isalpha()]
    )

    def spelled(path: Path, count: int) -> Path:
        return write_lines(path, entries[:count])

    def new_spellings(path: Path, count: int) -> Path:
        """Two halves of real words, so that nearly all must be predicted."""
        real = [entry.partition("\t")[0] for entry in entries[: count + 1]]
        return write_lines(path, (a[:3] + b[3:] for a, b in itertools.pairwise(real)))

    def ratings(path: Path, count: int) -> Path:
        return write_lines(path, ["word\trating", *(f"{w}\t{len(w) % 7}" for w in usable[:count])])

    def judgments(path: Path, count: int) -> Path:
        two = [word for word in usable if sum(map(str.isdigit, word)) == 2][:count]
        rows = maxent.divide(two).itertuples()
        return write_lines(
            path,
            ["division\tresponses", *(f"{r.division}\t{round(20 * r.probability)}" for r in rows)],
        )

    def pairs(path: Path, count: int) -> Path:
        """Final devoicing."""
        voiceless = {"B": "P", "D": "T", "G": "K", "V": "F", "Z": "S"}
        split = (without_stress(word).rpartition(" ") for word in usable[:count])
        rows = (f"{a} {last}\t{a} {voiceless.get(last, last)}" for a, _, last in split)
        return write_lines(path, ["input\toutput", *rows])

    def grammar(path: Path, count: int) -> Path:
        pairs = itertools.product(english.inventory.segments, repeat=2)
        return write_lines(path, (f"*{b} {a}\t1" for a, b in itertools.islice(pairs, count)))

    def fit(command: str, function: Any, **options: Any) -> Job:
        return Job(
            f"{command} {{}} -o out", lambda p: function(read(p), **options), words, lexicons
        )

    text = "--grammar {} --features arpabet-stress"
    load = partial(fsa.read_grammar, features="arpabet-stress")
    lexicons, grammars, stimuli = (100, 13_500, 135_000), (3, 100, 1_000), (1, 1_000, 10_000)
    return [
        Job("score --file {}", lambda p: english.score(read(p)), words, (1, 100_000, 1_000_000)),
        Job(
            "score --violations --file {}",
            lambda p: english.score(read(p), violations=True),
            words,
            (1, 1_000, 10_000),
        ),
        Job("explain --file {}", lambda p: english.explain(read(p)), words, (1, 1_000, 10_000)),
        Job("pronounce --file {}", lambda p: maxent.pronounce(read(p)), new_spellings, stimuli),
        Job("spell --file {}", lambda p: maxent.spell(read(p)), words, stimuli),
        Job("syllables {}", lambda p: maxent.syllables(read(p)), words, lexicons),
        Job("profile {}", lambda p: fsa.profile_table(read(p)), words, lexicons),
        Job("divide --file {}", lambda p: maxent.divide(read(p)), words, (3, 5_000, 50_000)),
        Job("sample -n {n}", english.sample, None, (10, 10_000, 100_000)),
        Job("match --file {}", lambda p: maxent.match(read(p)), words, (1, 100, 1_000)),
        Job("features {}", lambda p: fsa.feature_table(read(p)), words, lexicons),
        fit("learn", maxent.learn),
        fit("learn --no-tiers", maxent.learn, find_tiers=False),
        fit("fit grammar --constraints constraints", maxent.fit_grammar, constraints=_CONSTRAINTS),
        fit("fit pdfa", maxent.fit_pdfa),
        fit(
            "fit pdfa --syllables --segment-factor",
            maxent.fit_pdfa,
            syllables=True,
            segment_factor=True,
        ),
        fit("fit ngram", maxent.fit_ngram),
        fit("fit ngram --order 5 --syllables", maxent.fit_ngram, order=5, syllables=True),
        fit("fit wordlikeness", maxent.fit_wordlikeness),
        fit("fit albright", maxent.fit_class_bigram),
        fit("fit edges", maxent.fit_edges),
        fit("fit english", maxent.learn_english),
        Job(
            "fit spellings {} -o out",
            lambda p: maxent.fit_spellings(read(p)),
            spelled,
            (100, 2_000, 20_000),
        ),
        Job(
            "fit tableaux {}",
            lambda p: maxent.fit_tableaux(p).summary(),
            write_tableaux,
            (100, 10_000, 100_000),
        ),
        Job(
            "fit divisions {} -o out",
            lambda p: maxent.fit_divisions(maxent.read_judgments(p)),
            judgments,
            (40, 4_000, 40_000),
        ),
        Job("fit mappings {} -o out", maxent.fit_mappings, pairs, (20, 200, 2_000)),
        Job(
            "derive --grammar devoicing --features arpabet --file {}",
            lambda p: fsa.read_mapping_grammar(p.with_name("devoicing"), "arpabet").derive(read(p)),
            words,
            (1, 1_000, 10_000),
        ),
        Job(
            "derive --rules rules --features arpabet --file {}",
            lambda p: fsa.read_ordered_rules(p.with_name("rules"), "arpabet").derive(read(p)),
            words,
            (1, 1_000, 10_000),
        ),
        Job("rank {}", maxent.rank, write_tableaux, (100, 1_000, 10_000)),
        Job(
            "typology {}", maxent.typology, partial(write_tableaux, constraints=6), (10, 100, 1_000)
        ),
        Job(
            "measures cmudict {}",
            lambda p: maxent.measures(cmu, read(p)),
            words,
            (1, 20_000, 200_000),
        ),
        Job("evaluate {}", maxent.evaluate, ratings, (10, 1_000, 10_000)),
        Job(f"show {text}", lambda p: load(p).show(), grammar, grammars),
        Job(f"export {text} -o out", lambda p: load(p).to_fst(), grammar, grammars),
        Job(
            f"draw {text} --weights -o out.svg",
            lambda p: fsa.plot_weights(load(p)),
            grammar,
            grammars,
        ),
        Job(
            "replicate allen --lexicon {}",
            lambda p: maxent.replicate_allen(read(p)),
            words,
            lexicons,
        ),
        Job(
            "replicate koirala --lexicon {}",
            lambda p: maxent.replicate_koirala(read(p)),
            words,
            lexicons,
        ),
    ]


def rows(folder: Path, only: str) -> Iterator[list[object]]:
    """Each cell is the whole process, then the library call in a warm one."""
    write_lines(folder / "constraints", _CONSTRAINTS)
    write_lines(folder / "devoicing", _DEVOICING)
    write_lines(folder / "rules", ["[-sonorant] -> [-voice] / _ #", "T -> D / V _ V"])
    for job in jobs():
        if only in job.arguments:
            cells = []
            for size in job.sizes:
                given = job.make(folder / "input", size) if job.make else size
                arguments = [word.format(given, n=size) for word in job.arguments.split()]
                try:
                    run = process(PHONOFSA, *arguments, folder=folder)
                except SystemExit as refusal:
                    cells.append(str(refusal).splitlines()[-1])
                    continue
                cells.append(f"{run} ({seconds(job.call, given, repeats=1):.2f} s)")
            name = job.arguments.split(" {")[0].split(" --grammar")[0].split(" rules")[0]
            name = name.removesuffix(" constraints")
            yield [f"`{name}`", " / ".join(f"{size:,}" for size in job.sizes), *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time only the commands with this text")
    quick = (
        ["--help"],
        ["score", "B L IH1 K"],
        ["divide", "lemon", "alarm", "holy"],
        ["replicate", "allen"],
        ["replicate", "allen", "--sweep"],
    )
    if not (only := parser.parse_args().only):
        table(
            ["command", "whole process"],
            ([f"`{' '.join(a)}`", process(PHONOFSA, *a, repeats=5)] for a in quick),
        )
    with TemporaryDirectory() as folder, fsa.notices(lambda notice: None):
        table(["command", "sizes", "small", "usual", "ten times"], rows(Path(folder), only))


if __name__ == "__main__":
    main()
