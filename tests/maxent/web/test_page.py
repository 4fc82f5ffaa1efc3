"""The page's answers to requests, with real workers but no browser."""

import html
import io
import re
import shlex

import openpyxl
import pytest

import fsa
import maxent
from fsa import limits
from helpers import TOY_TABLE, WORDS
from maxent.web.jobs import Jobs
from maxent.web.screens import SCREENS
from maxent.web.server import create_app

LEXICON = "\n".join(WORDS)
ACTIONS = [(screen.name, action.name) for screen in SCREENS.values() for action in screen.actions]


class Visitor:
    """Fills in forms, starting from their examples."""

    def __init__(self, folder):
        self.jobs = Jobs(folder)
        self.client = create_app(self.jobs).test_client()

    def start(self, screen, **values):
        data = {}
        for name, value in values.items():
            if isinstance(value, tuple):
                data[f"{name}-file"] = io.BytesIO(value[0]), value[1]
            else:
                data[name.replace("_kept", "-kept")] = value
        return self.client.post(f"/{screen}", data=data)

    def send(self, screen, **values):
        job = self.jobs.get(self.start(screen, **values).location.split("/")[-1].split("?")[0])
        job.wait(120)
        return job

    def get(self, job, part=""):
        return self.client.get(f"/jobs/{job.id}{part}")

    def error(self, job, field):
        """The message that stands beside a field."""
        return html.unescape(
            re.search(f'id="{field}-error".*?>(.*?)</p>', self.get(job).text, re.S)[1]
        )


@pytest.fixture
def visitor(tmp_path_factory):
    visitor = Visitor(tmp_path_factory.mktemp("jobs"))
    yield visitor
    visitor.jobs.cancel()


def assert_the_command_agrees(visitor, job, run, write):
    """Run the command that the page shows, on the files that it offers."""
    assert job.complaint is None
    shown = re.search(r'id="command".*?>(.*?)</pre>', visitor.get(job).text, re.S)[1]
    for name, entry in job.form.files.items():
        write(visitor.get(job, f"/inputs/{name}").data, entry.file_name)
    program, *arguments = shlex.split(html.unescape(shown))
    if job.form.screen.name == "tableaux":
        arguments += ["--format", "tsv"]
    printed = run(*arguments).out
    if job.model:
        printed = run("show", job.model.name).out
    assert program == "phonofsa"
    assert printed == visitor.get(job, "/tables/0.tsv").text


@pytest.mark.parametrize(("screen", "action"), ACTIONS)
def test_each_example_gives_the_table_of_its_command(screen, action, visitor, run, write):
    job = visitor.send(screen, action=action)
    assert_the_command_agrees(visitor, job, run, write)
    for address in set(re.findall(r'(?:href|src)="([^"#]+)"', visitor.get(job).text)):
        assert address.startswith("/")  # nothing comes from the network
        if address.startswith(("/jobs/", "/static/")):
            assert visitor.client.get(address).status_code == 200, address


FEATURES = TOY_TABLE.encode(), "my features.txt"
STRESSED = "ipa,other\n" + "\n".join(f"ˈ{c}á{d}a,{d}i{c}u" for c in "ptkms" for d in "ptnl")
SPEAKERS = "Who,Input,Output,Frequency,NoCoda,A,B\n" + "".join(
    f"{who},pat,pat,{count},1,1,0\n{who},pat,pa,9,0,0,2\n" for who, count in (("x", 1), ("y", 3))
)
OPTIONS = {
    "a long list": ("score", {"words": "\n".join(["K AE1 T", "B N IH1 K"] * 150)}),
    "a pasted table": ("score", {"words": "a\tb\nK AE1 T\tB AE1 D", "column": "b"}),
    "quotes": ("score", {"words": "o'clock\r\n\r\n/ˈkæt/, /ˈkɑt/", "model": "edges"}),
    "an odd name": ("divide", {"words": (b"lemon\nholy", "-it's $(my) list.txt"), "best": ""}),
    "a grammar": (
        "learn",
        {"action": "learn", "lexicon": LEXICON, "features": FEATURES, "max_constraints": "4"}
        | {"syllables": "on", "find_tiers": "on"},
    ),
    "a column": (
        "learn",
        {"lexicon": STRESSED, "column": "ipa", "no_stress": "on", "no_tone": "on"},
    ),
    "a prior": ("tableaux", {"mu": "-1", "sigma": "0.5", "negative": "on", "test_each": "on"}),
    "columns": (
        "tableaux",
        {"tableaux": SPEAKERS, "by": "Who", "ignore_columns": "A, B", "framework": "noisy-hg"},
    ),
    "a text grammar": (
        "score",
        {"words": "p a p", "grammar": (b"*p\t2.5", "g.txt"), "features": FEATURES},
    ),
    "many parts": ("score", {"words": "k æ t\n" * 3100 + "y ɛ s", "violations": "on"}),
    "scales": (
        "tableaux",
        {"tableaux": SPEAKERS, "by": "Who", "ignore_columns": "A, B", "scale": "NoCoda:Who"}
        | {"predict": (SPEAKERS.encode(), "new.csv"), "typeset": "html"},
    ),
    "inputs": ("derive", {"words": "bat", "reverse": (b"bad\nbat", "roots.txt")}),
    "counting": ("tableaux", {"constraints": "*[-sonorant] #", "bootstrap": "5"}),
    "a ranking": (
        "derive",
        {"grammar": "*[+voice] #\nMax\nDep\nIdent", "ranked": "on", "contenders": "on"}
        | {"words": "input\toutput\nbad\tbat"},
    ),
    "conditions": (
        "match",
        {"lexicon": (LEXICON.encode(), "list.txt"), "words": "m a p a", "keep": "1/2"}
        | {"within": "4", "forbid": "i #", "require": "# [+labial]", "neighbours": "same"},
    ),
}


@pytest.mark.parametrize("case", OPTIONS)
def test_options_mean_what_they_do_in_the_command(case, visitor, run, write):
    screen, values = OPTIONS[case]
    assert_the_command_agrees(visitor, visitor.send(screen, **values), run, write)


def test_a_long_table_is_cut_short_on_the_page_alone(visitor):
    job = visitor.send("score", words="\n".join(["K AE1 T"] * 250))
    assert "first 200 of 250 rows" in visitor.get(job).text
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.get(job, "/tables/0.xlsx").data)).active
    assert sheet.max_row == 251
    assert sheet["B251"].value == pytest.approx(maxent.score(["K AE1 T"]).penalty[0])


def test_a_workbook_is_kept_for_the_next_sending(visitor):
    book = openpyxl.Workbook()
    for word in WORDS:
        book.active.append([word])
    book.save(data := io.BytesIO())
    first = visitor.send("learn", lexicon=(data.getvalue(), "sözlük.xlsx"))
    second = visitor.send("learn", lexicon_kept=first.id)
    assert second.result.summary == first.result.summary == "16 words, with 5 segments"
    assert "sözlük.xlsx" in second.form.command_line


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv"])
def test_a_downloaded_feature_table_can_be_given_back(format, visitor):
    checked = visitor.send("learn", lexicon=LEXICON)
    table = visitor.get(checked, f"/tables/0.{format}").data, f"features.{format}"
    again = visitor.send("learn", lexicon=LEXICON, features=table)
    assert visitor.get(again, "/tables/0.tsv").text == visitor.get(checked, "/tables/0.tsv").text
    derived = visitor.send("derive", words="mab", features=table)
    assert derived.result.tables[0].columns["output"][0] == "map"


def test_a_model_is_used_as_it_was_made_or_as_it_was_downloaded(visitor, write):
    maker = visitor.send("learn", action="learn", lexicon=LEXICON, max_constraints="3")
    data = visitor.get(maker, "/model").data
    expected = fsa.load(write(data, "mine.fsa")).score(["a a p"]).penalty.tolist()
    for model in maker.id, (data, "mine.fsa"):
        job = visitor.send("score", words="a a p", model=model)
        assert job.result.tables[0].columns["penalty"].tolist() == expected
    assert f'<option value="{maker.id}"' in visitor.get(job).text


@pytest.mark.parametrize("action", ["learn", "fit_divisions", "fit_wordlikeness"])
def test_each_new_model_can_be_tried_where_the_page_says(action, visitor, run, write):
    maker = visitor.send("learn", action=action, max_constraints="8")
    hidden = re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', visitor.get(maker).text, re.S)
    assert maker.result.tried_on
    for screen in maker.result.tried_on:
        job = visitor.send(screen, **dict(hidden))
        assert_the_command_agrees(visitor, job, run, write)
        assert ('class="marked"' in visitor.get(job).text) == (screen == "score")


def test_a_model_with_no_constraints_scores_without_marks(visitor, tmp_path):
    maxent.fit_ngram(WORDS).save(path := tmp_path / "bigram.fsa")
    job = visitor.send("score", words="p a", model=(path.read_bytes(), path.name))
    assert job.result.tables[0].marks is None
    assert "<mark" not in visitor.get(job).text


def test_marks_stay_with_their_words_past_one_that_cannot_be_read(visitor, tmp_path):
    table = fsa.ipa_features(["p", "b", "a"])
    fsa.Grammar.compile(table, {"*[+voice] #": 6.0}).save(path := tmp_path / "grammar.fsa")
    words = "\n".join(["p a p", "p 7 %", "p a b", *["a p"] * 200])
    job = visitor.send("score", words=words, model=(path.read_bytes(), path.name))
    assert "cannot be read" in job.notices[0]
    rows = visitor.get(job).text.split("<tr")[2:5]
    assert [re.findall('shade2">(.*?)<', row)[:2] for row in rows] == [[], [], ["b", "#"]]


@pytest.mark.parametrize(
    ("screen", "values", "field", "message"),
    [
        ("score", {"words": " \n"}, "words", "this is empty"),
        ("score", {"words": "\n\nB Q IH1"}, "words", "line 3: unknown segment 'Q'"),
        ("score", {"words": (b"\xff\xfe\xfd", "a.txt")}, "words", "not UTF-8"),
        ("score", {"model": (b"words", "a.fsa")}, "model", "model file"),
        ("divide", {"best": "two"}, "best", "'two' is not a whole number"),
        (
            "learn",
            {"features": (b"\tvoice\np\tmaybe", "f.txt")},
            "features",
            "a feature table needs",
        ),
        ("learn", {"action": "learn", "max_constraints": "0"}, "max_constraints", "“Most const"),
        ("tableaux", {"sigma": "-1"}, "sigma", "σ must be above 0"),
        ("tableaux", {"sigma": "1,5"}, "sigma", "such as 2.5"),
        ("tableaux", {"constraints": "*[-voise]"}, "constraints", "unknown feature 'voise'"),
        ("derive", {"words": "bad\nbax"}, "words", "line 2: unknown segment 'x'"),
        ("derive", {"grammar": "Max 2\nDep"}, "grammar", "ranking with “The numbers are ranks"),
        ("derive", {"grammar": "NoKoda >> Max"}, "grammar", "no standard constraint is named"),
        ("match", {"words": "\nB Q IH1"}, "words", "line 2: unknown segment 'Q'"),
        ("match", {"forbid": "[+nasel]"}, "forbid", "unknown feature 'nasel'"),
        ("divide", {"words": "\nq_x"}, "words", "line 2: 'q_x' has '_'"),
        ("divide", {"best": "0"}, "best", "must be at least 1"),
        ("match", {"keep": "all"}, "keep", "“Keep of each template”"),
        ("match", {"neighbours": "few"}, "neighbours", "not a range"),
        ("match", {"require": "# S\n[+nasel]"}, "require", "unknown feature 'nasel'"),
        ("score", {"written": "runes"}, "written", "not on offer"),
        ("score", {"keep_columns": "on"}, "keep_columns", "goes with “Upload a file…” alone"),
        ("tableaux", {"mu": "inf"}, "mu", "μ must be finite"),
        ("tableaux", {"seed": "-1"}, "seed", "at least 0"),
        ("tableaux", {"framework": ["maxent", "ot"]}, "framework", "not on offer"),
    ],
)
def test_a_mistake_is_named_beside_its_field(screen, values, field, message, visitor):
    job = visitor.send(screen, **values)
    assert message in visitor.error(job, field)
    assert str(job.folder) not in visitor.get(job).text


def test_a_mistake_that_names_no_field_stands_above_the_buttons(visitor):
    job = visitor.send("tableaux", bootstrap="0")
    assert re.search('class="error".*at least 2 resamples', visitor.get(job).text)


def test_no_request_names_a_path(visitor, tmp_path):
    maxent.fit_ngram(WORDS).save(path := tmp_path / "private.fsa")
    assert "not on offer" in visitor.error(visitor.send("score", model=str(path)), "model")
    (words := tmp_path / "private.txt").write_text(LEXICON)
    job = visitor.send("learn", lexicon=str(words))
    assert visitor.get(job, "/inputs/lexicon").text == str(words)

    job = visitor.send("learn", lexicon=(b"p a\nt a", str(words)))
    assert job.result.summary == "2 words, with 3 segments"
    assert words.read_text() == LEXICON
    for part in "/inputs/..", "/downloads/lexicon-input.txt", "/model", "/tables/1.tsv":
        assert visitor.get(job, part).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.test"}, 400),
        ({"Host": "localhost.elsewhere.test"}, 400),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_are_refused(headers, status, visitor):
    for method in "GET", "POST":
        assert visitor.client.open("/score", method=method, headers=headers).status_code == status
    assert visitor.jobs.all() == []


def test_a_large_upload_is_refused(visitor):
    visitor.client.application.config["MAX_CONTENT_LENGTH"] = 1000
    reply = visitor.start("score", words=(b"cat\n" * 300, "long.txt"))
    assert reply.status_code == 413
    assert "use the command" in reply.text
    assert visitor.jobs.all() == []


def test_what_is_gone_says_so(visitor, monkeypatch):
    monkeypatch.setattr("maxent.web.jobs._KEPT_JOBS", 1)
    maker = visitor.send("learn", action="learn", lexicon=LEXICON, max_constraints="2")
    first, _ = (visitor.send("learn", lexicon=LEXICON) for _ in range(2))
    assert not first.folder.exists()
    assert "no longer kept" in visitor.get(first).text
    assert "upload it again" in visitor.start("learn", lexicon_kept=first.id).text
    assert visitor.get(maker, "/model").status_code == 200


def test_jobs_are_limited_and_one_that_dies_is_reported(visitor, monkeypatch):
    monkeypatch.setattr(limits, "RUNNING_JOBS", 1)
    visitor.start("tableaux", bootstrap="100000")
    assert "too many jobs at once" in visitor.start("score").text
    (job,) = visitor.jobs.all()
    job._worker.kill()
    job.wait(60)
    assert "ended with no result" in visitor.get(job).text


def test_the_form_says_how_words_are_written(visitor):
    job = visitor.send("score", words="cat\nhouse\nk{t", model="english")
    cat = f"{maxent.score(['cat']).penalty[0]:.3f}"
    assert visitor.get(job).text.count(cat) == 1
    job = visitor.send("score", words='"kQt', model="english", written="xsampa", read="Q=æ, x=k")
    assert cat in visitor.get(job).text and "--read x=k" in job.form.command_line
