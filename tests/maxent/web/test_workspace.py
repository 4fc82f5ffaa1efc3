"""Nothing is lost: the workspace across restarts, crashes, second servers and releases."""

import html
import json
import os
import re
import shutil
import stat
import time

import pytest

import fsa
from fsa import limits
from fsa.errors import InputError
from helpers import ROOT, WORDS
from maxent.web.models import known_of
from maxent.web.workspace import MODEL_KINDS, VERSION, Workspace, file_name
from visitor import Visitor, rows

LIST = "\n".join(WORDS).encode(), "words.txt"
LONG_JOB = {"bootstrap": "1000000"}


def until(condition):
    while not condition():
        time.sleep(0.02)


def test_a_second_server_has_everything_and_can_change_it(visitor, write):
    made = [visitor.send("fit-ngram", lexicon=LIST, order=order) for order in "23"]
    visitor.jobs.close()
    other = Visitor(visitor.workspace.folder)
    names = [item.name for item in other.workspace.items()]
    assert names == ["n-gram of words 2.fsa", "n-gram of words.fsa", "words.txt"]
    assert other.get(made[0], "/tables/0.tsv").text == visitor.get(made[0], "/tables/0.tsv").text
    assert "--order 3" in other.client.get("/workspace").text

    model = other.model(made[1])
    other.post(f"workspace/files/{model.id}/rename", name="../<b>my trigram")
    other.post(f"workspace/jobs/{made[0].id}/rename", name="<b>first")
    page = visitor.client.get("/workspace").text
    assert "../&lt;b&gt;my trigram.fsa" in page and "&lt;b&gt;first" in page and "<b>" not in page
    assert fsa.load(write(other.client.get(f"/workspace/files/{model.id}").data)).order == 3

    other.post(f"workspace/jobs/{made[1].id}/delete")
    assert visitor.get(made[1]).status_code == 404 and not made[1].folder.exists()
    assert rows(visitor.send("score", words="p a", model=model.id))


def test_a_name_keeps_its_signs_and_only_its_files_name_is_made_safe(visitor):
    models = [visitor.model(visitor.send("fit-ngram", lexicon=LIST, order=n)) for n in "23"]
    for model in models:
        visitor.post(f"workspace/files/{model.id}/rename", name=" Dutch /h/\nand *NC")
    names = [visitor.workspace.item(model.id).name for model in models]
    assert names == ["Dutch /h/ and *NC.fsa", "Dutch /h/ and *NC 2.fsa"]
    safe, id = "Dutch _h_ and _NC.fsa", models[0].id
    assert safe in visitor.client.get(f"/workspace/files/{id}").headers["Content-Disposition"]
    job = visitor.send("score", words="p a", model_kept=id)
    assert rows(job) and os.listdir(job.folder / "work") == [safe]


def test_a_deleted_list_stays_with_its_results_and_is_missed_by_name(visitor):
    job = visitor.send("learn", lexicon=LIST)
    (item,) = visitor.workspace.items()
    for _ in range(2):
        assert visitor.post(f"workspace/files/{item.id}/delete").status_code == 303
    assert visitor.get(job, "/inputs/words.txt").data == LIST[0]
    assert "A file that has been deleted" in visitor.get(job).text
    assert "has been deleted" in visitor.post("learn", lexicon_kept=item.id).text
    assert visitor.client.get(f"/workspace/files/{item.id}").status_code == 404


def test_a_job_is_one_job_that_any_server_can_find_and_cancel(visitor):
    job, again = (visitor.start("tableaux", **LONG_JOB) for _ in range(2))
    assert job.id == again.id and len(visitor.jobs.all()) == 1
    other = Visitor(visitor.workspace.folder)
    assert f'href="/jobs/{job.id}"' in other.get(other.send("tableaux")).text
    until(lambda: job.progress["share"] is not None)
    assert other.get(job, "/progress").json["line"].endswith("of 1,000,000")
    other.post(f"jobs/{job.id}/cancel")
    assert job.end == {"state": "cancelled"}


def test_jobs_are_limited_and_one_that_dies_is_reported(visitor, monkeypatch):
    monkeypatch.setattr(limits, "RUNNING_JOBS", 1)
    job = visitor.start("tableaux", **LONG_JOB)
    assert "too many jobs at once" in visitor.post("score").text
    next(iter(visitor.jobs._workers.values())).kill()
    job.wait(60)
    assert "ended with no result" in visitor.get(job).text


def test_closing_keeps_the_grammar_so_far_and_every_form(visitor):
    words = "\n".join(fsa.read_lexicon("cmudict").words[::40])
    learning = visitor.start("learn", action="learn", lexicon=words, max_constraints="2000")
    fitting = visitor.start("tableaux", **LONG_JOB)
    until(lambda: learning.progress["keeps"])
    visitor.jobs.close()
    assert fsa.load(visitor.workspace.path(visitor.model(learning))).info["interrupted"]
    page = Visitor(visitor.workspace.folder).get(fitting).text
    assert "send it again" in page and 'value="1000000"' in page


def test_a_stop_that_comes_too_late_spoils_nothing(visitor):
    job = visitor.start("learn", action="learn", lexicon=LIST, max_constraints="1")
    for _ in range(2):
        visitor.post(f"jobs/{job.id}/stop")
    job.wait(120)
    assert not fsa.load(visitor.workspace.path(visitor.model(job))).info["interrupted"]


def test_what_a_crash_left_is_passed_over(visitor):
    job, kept = visitor.send("learn", lexicon=LIST), visitor.send("learn", lexicon="p a")
    (item,) = visitor.workspace.items()
    (job.folder / "end.json").unlink()
    visitor.jobs.close()
    os.utime(job.folder / "beat", (0, 0))
    visitor.workspace.path(item).with_name("item.json").write_text('{"name": ')
    for part in "jobs", "files":
        visitor.workspace.new_folder(part)
    other = Visitor(visitor.workspace.folder)
    assert [each.end["state"] for each in other.jobs.all()] == ["done", "interrupted"]
    assert kept.name in other.client.get("/workspace").text and other.workspace.items() == []


def test_old_examples_and_previews_go_and_results_stay(visitor, monkeypatch):
    visitor.send("learn?preview=lexicon")
    kept = visitor.send("learn")
    monkeypatch.setattr("maxent.web.jobs._PASSING_LIFE", 0)
    assert [job.id for job in Visitor(visitor.workspace.folder).jobs.all()] == [kept.id]


def test_only_its_owner_can_open_it(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    for folder in tmp_path, None:
        assert stat.S_IMODE(Workspace(folder).folder.stat().st_mode) == 0o700
    monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    with pytest.raises(InputError, match="another user's"):
        Workspace(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("thesis.tex", "", "has other files; give a new or empty one as --workspace"),
        ("workspace.json", "{}", "damaged or not ours"),
        ("workspace.json", {"format": "phonofsa workspace", "version": VERSION + 1}, "upgrade"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_as_it_is(name, text, message, run, tmp_path):
    (folder := tmp_path / "folder").mkdir(0o755)
    (folder / name).write_text(text if isinstance(text, str) else json.dumps(text))
    assert message in run("serve", "--port", 0, "--workspace", folder, status=2).err
    assert os.listdir(folder) == [name] and stat.S_IMODE(folder.stat().st_mode) == 0o755


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("../../a.csv", "a.csv"),
        ("C:\\lists\\sözlük.xlsx", "sözlük.xlsx"),
        ("..", "file.txt"),
        ("cmudict", "cmudict.txt"),
        ("-x\0y.tsv", "x_y.tsv"),
        ("Taken.txt", "Taken 2.txt"),
        ("ŋ" * 300, "ŋ" * 50 + ".txt"),
    ],
)
def test_a_files_name_is_made_safe(given, safe):
    assert file_name(given, ["taken.txt"]) == safe


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_workspace_of_each_version_opens_whole(version, tmp_path):
    """The archives stand for what users have kept: add to them, and never make them again."""
    shutil.unpack_archive(ROOT / "tests" / "workspaces" / f"{version}.zip", tmp_path)
    visitor = Visitor(tmp_path)
    model, words = visitor.workspace.items()
    scored, failed, fitted = visitor.jobs.all()
    assert (model.kind, model.trained_on["item"], words.name) == ("scorer", words.id, "words.txt")
    assert "ends in b" in visitor.get(scored).text and "this is empty" in visitor.get(failed).text
    assert visitor.get(fitted, "/tables/0.tsv").text.startswith("constraint\t")
    again = visitor.jobs.start(scored.form)
    again.wait(120)
    assert again.table(0)["penalty"] == pytest.approx(scored.table(0)["penalty"])


def test_a_kept_job_of_every_screen_opens_and_loses_no_option(tmp_path):
    """A screen, a command or an option that is renamed or removed needs a migration."""
    shutil.unpack_archive(ROOT / "tests" / "workspaces" / "1-every-screen.zip", tmp_path)
    visitor = Visitor(tmp_path)
    jobs, items = visitor.jobs.all(), visitor.workspace.items()
    assert len(jobs) == len(os.listdir(tmp_path / "jobs")) > 30
    assert len(items) == len(os.listdir(tmp_path / "files"))
    for job in jobs:
        assert job.form.action.command.name == job.command
        assert {*job.form.entries} == {field.name for field in job.form.screen.fields}
        assert sorted(job.form.command_line.split()) == sorted(job.command_line.split())
        page = visitor.get(job)
        assert page.status_code == 200
        links = re.findall(f'(?:href|src)="(/jobs/{job.id}/[^"]+)"', page.text)
        assert links or job.end["state"] == "cancelled"
        for link in (link for link in links if not link.endswith((".xlsx", ".csv"))):
            assert visitor.client.get(html.unescape(link)).status_code == 200, link
    for item in items:
        if item.kind in MODEL_KINDS:
            assert known_of(fsa.load(visitor.workspace.path(item)))["kind"] == item.kind
    assert "*NC and /h/.fsa" in visitor.client.get("/workspace").text
