"""Compiles LaTeX with the engines that are installed."""

import re
import shutil
import subprocess
from functools import cache

import pytest

ENGINES = ["pdflatex", "lualatex", "xelatex"]
_NEEDED = {"pdflatex": [], "lualatex": ["luaotfload.sty"], "xelatex": []}


@cache
def _is_installed(engine):
    if not shutil.which(engine):
        return False
    files = ["tipa.sty", "pzdr.tfm", "lmodern.sty", *_NEEDED[engine]]
    return subprocess.run(["kpsewhich", *files], capture_output=True).returncode == 0


def compiled(source, engine, folder):
    """The log of a run that had no error, lost no character and kept within its pages."""
    if not _is_installed(engine):
        pytest.skip(f"{engine} is not installed, with tipa, Latin Modern and Zapf Dingbats")
    (folder / "main.tex").write_text(source, "utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=140)
    log = (folder / "main.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log[-1500:]
    faults = re.findall("Missing character.*|Overfull.*", log)
    assert not faults, faults
    assert "Output written" in log
    return log
