"""The page without what Windows lacks: a fork server, SIGHUP, users' numbers, and hard links."""

import mimetypes
import multiprocessing
import os
import signal
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import fsa
import maxent


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["spawn"])
    monkeypatch.setattr(multiprocessing, "get_context", {"spawn": spawn}.__getitem__)
    monkeypatch.delattr(signal, "SIGHUP", raising=False)
    monkeypatch.delattr(os, "getuid", raising=False)
    monkeypatch.setattr(os, "link", Mock(side_effect=OSError))


def test_the_server_starts(monkeypatch, capsys, tmp_path):
    handled, server = [], SimpleNamespace(run=lambda: None)
    monkeypatch.setattr(signal, "signal", lambda ending, handler: handled.append(ending))
    monkeypatch.setattr("waitress.create_server", lambda *_, **__: server)
    maxent.serve(0, browser=False, workspace=tmp_path / "work")
    assert signal.SIGINT in handled and "The page is at" in capsys.readouterr().out


def test_a_job_is_stopped_with_its_grammar(visitor):
    words = "\n".join(fsa.read_lexicon("cmudict").words[::40]).encode(), "words.txt"
    job = visitor.start("learn", action="learn", lexicon=words, max_constraints="2000")
    while job.running and not job.progress["keeps"]:
        time.sleep(0.05)
    job.stop()
    job.wait(120)
    assert fsa.load(visitor.workspace.path(visitor.model(job))).info["interrupted"]


def test_scripts_are_served_as_scripts_whatever_the_registry_says(request):
    mimetypes.add_type("text/plain", ".js")
    with request.getfixturevalue("visitor").client.get("/static/page.js") as reply:
        assert reply.mimetype == "text/javascript"
