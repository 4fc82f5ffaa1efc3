import os

# Test workers share the cores, so each keeps to one thread.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from types import SimpleNamespace

import pytest
from hypothesis import settings

from helpers import TOY_TABLE, WORDS
from maxent.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Keeps the tests' fitted languages and workspaces out of the user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def visitor(tmp_path_factory):
    """Someone at the page, with a new workspace."""
    from visitor import Visitor

    visitor = Visitor(tmp_path_factory.mktemp("workspace"))
    yield visitor
    visitor.jobs.close()


@pytest.fixture
def write(tmp_path):
    """Makes a file from text or bytes."""

    def make(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, write):
    """Runs the command in a folder that has the toy words and features."""
    monkeypatch.chdir(tmp_path)
    write(TOY_TABLE, "features.txt")
    write("\n".join(WORDS), "words.txt")

    def command(*arguments, status=0, terminal=False):
        monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert exit.value.code == status, err
        return SimpleNamespace(out=out, err=err, rows=[r.split("\t") for r in out.splitlines()])

    return command


@pytest.fixture(params=["uncompiled", "compiled"])
def both_ways(request, monkeypatch):
    """Runs a test with the plain loops left to Python, and again with numba's."""
    monkeypatch.setattr("fsa.loops.BUDGET", -1 if request.param == "compiled" else float("inf"))
