"""Timing, inputs and Markdown output for the benchmarks."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

PHONOFSA = str(Path(sys.executable).with_name("phonofsa"))
# A child's peak memory starts at its parent's size, so a small interpreter launches it.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


@dataclass(frozen=True, order=True)
class Run:
    """A whole process's wall-clock time and peak memory."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def process(*command: object, repeats: int = 1, folder: Path | None = None) -> Run:
    """The median of some runs of a command."""
    runs = []
    for _ in range(repeats):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr[-2000:]}")
        runs.append(Run(*map(float, done.stdout.split())))
    return sorted(runs)[repeats // 2]


def seconds(call: Callable[..., Any], *arguments: Any, repeats: int = 3) -> float:
    """The median time of a call in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call(*arguments)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def data(name: str) -> Path:
    """A file of the peers' data, in the folder that `PHONOFSA_DATA` names."""
    path = Path(os.environ.get("PHONOFSA_DATA", ".")).resolve() / name
    if not path.exists():
        raise SystemExit(f"{path} is missing; docs/benchmarks.md says where it comes from")
    return path


def random_words(segments: Sequence[str], count: int, seed: int = 0) -> list[str]:
    """Distinct random words of 4 to 9 segments."""
    random, words = np.random.default_rng(seed), dict[str, None]()
    while len(words) < count:
        rows = np.array(segments, object)[
            random.integers(len(segments), size=(min(count, 50_000), 9))
        ]
        lengths = random.integers(4, 10, len(rows))
        words |= dict.fromkeys(" ".join(row[:n]) for row, n in zip(rows, lengths, strict=True))
    return list(words)[:count]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    """A text file of the lines."""
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_tableaux(path: Path, candidates: int, constraints: int = 100) -> Path:
    """Random tableaux of five candidates and ten responses, with 5% of the cells violated."""
    random = np.random.default_rng(0)
    weights = 2 * random.random(constraints)
    with path.open("w", encoding="utf-8") as stream:
        print("\t\t", *(f"C{j}" for j in range(constraints)), sep="\t", file=stream)
        for first in range(0, candidates, 10_000):
            shape = min(10_000, candidates - first), constraints
            violations = (random.random(shape) < 0.05) * random.integers(1, 3, shape)
            odds = np.exp(-violations @ weights).reshape(-1, 5)
            counts = random.multinomial(10, odds / odds.sum(axis=1, keepdims=True)).ravel()
            cells = np.array(["0", "1", "2"], object)[violations]
            for row, (count, marks) in enumerate(zip(counts, cells, strict=True), first):
                print(
                    "" if row % 5 else f"in{row}",
                    f"out{row}",
                    count,
                    "\t".join(marks),
                    sep="\t",
                    file=stream,
                )
    return path


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table as its rows arrive."""
    print("|", " | ".join(map(str, header)), "|\n|" + " --- |" * len(header))
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
