"""The page's answers to requests, with real workers but no browser."""

import html
import io
import re
import shlex

import openpyxl
import pytest

import fsa
import maxent
from helpers import TOY_TABLE, WORDS
from maxent.languages.catalogue import find_list
from maxent.web.messages import reworded
from maxent.web.screens import SCREENS
from visitor import rows

LEXICON = "\n".join(WORDS)
EXAMPLES = [(s.name, title) for s in SCREENS.values() for title in ("", *s.examples)]


def assert_the_command_agrees(visitor, job, run, write):
    """Run the command that the page shows, on the files that it offers."""
    assert job.end["state"] == "done", job.end
    shown = re.search(r'id="command".*?>(.*?)</pre>', visitor.get(job).text, re.S)[1]
    for name in job.form.files:
        write(visitor.get(job, f"/inputs/{name}").data, name)
    program, *arguments = shlex.split(html.unescape(shown))
    if job.form.screen.name == "tableaux":
        arguments += ["--format", "tsv"]
    printed = run(*arguments).out
    if job.form.action.model:
        printed = run("show", job.form.action.model).out
    assert program == "phonofsa"
    assert printed == visitor.get(job, "/tables/0.tsv").text


@pytest.mark.parametrize(("screen", "title"), EXAMPLES)
def test_each_example_is_worked_out_and_leaves_the_workspace_empty(screen, title, visitor):
    page = visitor.client.get(f"/{screen}", query_string={"example": title}).text
    for job in visitor.jobs.all():
        job.wait(120)
        assert job.result["tables"] or job.result["has_plot"], job.end
        page = visitor.get(job).text
    assert len(visitor.jobs.all()) == (not SCREENS[screen].is_slow)
    assert visitor.client.get("/workspace").text.count('class="nothing"') == 3
    for address in set(re.findall(r'(?:href|src)="([^"#]+)"', page)):
        assert address.startswith("/")  # nothing comes from the network
        if address.startswith(("/jobs/", "/static/")):
            assert visitor.client.get(html.unescape(address)).status_code == 200, address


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
    (item,) = visitor.workspace.items()
    second = visitor.send("learn", lexicon_kept=item.id, no_tone="on")
    assert second.result["summary"] == first.result["summary"] == "16 words, with 5 segments"
    assert "sözlük.xlsx" in second.command_line


@pytest.mark.parametrize("format", ["xlsx", "csv", "tsv"])
def test_a_downloaded_feature_table_can_be_given_back(format, visitor):
    checked = visitor.send("learn", lexicon=LEXICON)
    table = visitor.get(checked, f"/tables/0.{format}").data, f"features.{format}"
    again = visitor.send("learn", lexicon=LEXICON, features=table)
    assert visitor.get(again, "/tables/0.tsv").text == visitor.get(checked, "/tables/0.tsv").text
    derived = visitor.send("derive", words="mab", features=table)
    assert rows(derived)[0]["output"] == "map"


def test_a_model_is_used_as_it_was_made_or_as_it_was_downloaded(visitor, write):
    made = visitor.model(
        visitor.send("learn", action="learn", lexicon=LEXICON, max_constraints="3")
    )
    data = visitor.client.get(f"/workspace/files/{made.id}").data
    expected = fsa.load(write(data, "mine.fsa")).score(["a a p"]).penalty.tolist()
    for model in made.id, (data, "mine.fsa"):
        job = visitor.send("score", words="a a p", model=model)
        assert job.table(0)["penalty"] == expected
    uploaded = visitor.workspace.items()[0]
    assert (uploaded.name, uploaded.summary) == ("mine.fsa", made.summary)
    for screen, is_listed in ("match", True), ("pronounce", False), ("export", True):
        page = visitor.get(visitor.start(screen, words="")).text
        assert all((f'<option value="{i.id}"' in page) == is_listed for i in (made, uploaded))


@pytest.mark.parametrize(
    ("screen", "action"),
    [("learn", "learn"), ("learn", "fit_divisions"), ("fit-spellings", ""), ("induce", "")],
)
def test_each_new_model_can_be_tried_where_the_page_says(screen, action, visitor, run, write):
    maker = visitor.send(screen, action=action, max_constraints="8")
    offered = re.findall(r'formaction="/(workspace/files/\w+/use/(\w+))"', visitor.get(maker).text)
    assert len(offered) > 1
    for address, name in offered:
        job = visitor.send(address)
        assert rows(job) and ('class="marked"' in visitor.get(job).text) == (name == "score")
        if name != "sample":  # it has a seed, and so agrees too, but is slow
            assert_the_command_agrees(visitor, job, run, write)
        assert ("--lexicon lexicon.txt" in job.command_line) == (name == "match")


def test_a_models_list_does_not_stay_in_the_form_for_the_next_model(visitor):
    listed = "one,two\n" + "\n".join(f"{word[::-1]},{word}" for word in WORDS)
    model = visitor.model(visitor.send("fit-ngram", lexicon=listed, column="two"))
    job = visitor.send("match", words="m a p a", model_kept=model.id)
    assert "--lexicon lexicon.txt" in job.command_line
    assert "--lexicon-column two" in job.command_line
    page = visitor.get(job).text
    assert f'"{model.id}" selected' in page
    assert f'"{model.trained_on["item"]}" selected' not in page and 'value="two"' not in page


def test_a_model_with_no_constraints_scores_without_marks(visitor, tmp_path):
    maxent.fit_ngram(WORDS).save(path := tmp_path / "bigram.fsa")
    job = visitor.send("score", words="p a", model=(path.read_bytes(), path.name))
    assert job.result["tables"][0]["marks"] is None
    assert "<mark" not in visitor.get(job).text


def test_marks_stay_with_their_words_past_one_that_cannot_be_read(visitor, tmp_path):
    table = fsa.ipa_features(["p", "b", "a"])
    fsa.Grammar.compile(table, {"*[+voice] #": 6.0}).save(path := tmp_path / "grammar.fsa")
    words = "\n".join(["p a p", "p 7 %", "p a b", *["a p"] * 200])
    job = visitor.send("score", words=words, model=(path.read_bytes(), path.name))
    assert "cannot be read" in job.end["notices"][0]
    lines = visitor.get(job).text.split("<tr")[2:5]
    assert [re.findall('shade2">(.*?)<', line)[:2] for line in lines] == [[], [], ["b", "#"]]


def test_a_score_has_its_percentile_and_its_fault_in_the_users_signs(visitor):
    job = visitor.send("score", words="id\tipa\nx7\tbnɪk\nx8\tstɹɛŋθs\nx9\tkæt")
    bad, _, good = rows(job)
    assert (bad["id"], bad["percentile"], bad["fault"]) == ("x7", "0", "starts with b n")
    assert int(good["percentile"]) > 50 and not good["fault"]
    lines = visitor.get(job).text.split("<tr")[2:5]
    assert re.findall('shade3">(.*?)<', lines[0])[0] == "n" and "<mark" not in lines[2][:600]


def test_what_every_word_pays_is_not_blamed(visitor, tmp_path):
    table = fsa.ipa_features(["p", "b", "a"])
    fsa.Grammar.compile(table, {"*[]": 4.0, "*b #": 3.0}).save(path := tmp_path / "grammar.fsa")
    job = visitor.send("score", words="p a b", model=(path.read_bytes(), path.name))
    assert "*b #" in visitor.get(job).text and "*[]" not in visitor.get(job).text


@pytest.mark.parametrize("model", ["english", "edges"])
def test_each_shipped_model_scores_the_example(model, visitor):
    job = visitor.send("score", model=model)
    assert all(row["penalty"] for row in rows(job)) and "problem" not in job.table(0)


def test_divisions_are_in_the_users_signs_and_say_what_is_left_out(visitor):
    job = visitor.send("divide", words="ˈblɪkstɚ\n/əˈlɑːɹm/\nˈstoɹi\nt͡ʃɪkən\nlemon", best="1")
    found = [row["division"] for row in rows(job)]
    assert [text.replace(".", "") for text in found[:4]] == [
        "ˈblɪkstɚ",
        "əˈlɑːɹm",
        "ˈstoɹi",
        "ˈtʃɪkən",
    ]
    assert found[:2] + found[4:] == ["ˈblɪk.stɚ", "ə.ˈlɑːɹm", "L EH1 . M AH0 N"]
    assert "after its first 1 are left out" in visitor.get(job).text


def test_the_language_menu_has_every_list(visitor):
    page = visitor.get(visitor.send("score", language="eng", words="cat")).text
    menu = re.search(r'<select id="language".*?</select>', page, re.S)[0]
    values = re.findall(r'value="(\w+)"', menu)
    assert sorted(find_list(value).name for value in values) == sorted(maxent.languages().list)
    assert 'value="eng" selected' in menu


def test_several_models_are_compared(visitor):
    job = visitor.send("ratings", model_kept=["english", "edges", ""], resamples="20")
    assert [row["model"] for row in rows(job)] == ["english", "edges"]


def test_a_praat_grammar_asks_for_its_frequencies_in_plain_view(visitor, tmp_path):
    pairs = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
    maxent.write_praat(maxent.read_tableaux(pairs), path := tmp_path / "g.OTGrammar", [1.0])
    job = visitor.send("tableaux", tableaux=(path.read_bytes(), path.name))
    page = visitor.get(job).text
    assert "“Frequencies”" in page and page.index('id="frequencies-field"') < page.index("More opt")
    responses = b"input,output,frequency\npat,pa,3\npat,pat,1", "responses.csv"
    job = visitor.send("tableaux", tableaux=(path.read_bytes(), path.name), frequencies=responses)
    assert rows(job)[0]["weight"] == "1.099"


@pytest.mark.parametrize(
    ("screen", "title", "outputs"),
    [
        ("derive", "", ["bat", "dabin"]),
        ("derive", "Syllables", ["ʔa.pa.tə", "pa.tə.ka"]),
        ("derive", "Harmony", ["kɯz+ɯm", "gyl+im"]),
        ("derive", "Stress", ["pa.(ˈta.ka)", "pa.(ˌta.ka).(ˈma.na)"]),
        ("derive", "Your own features", ["ampa", "anta"]),
        ("rules", "", ["kæts", "dɑɡz", "bʌsɪz"]),
        ("rules", "Opacity", ["ɹʌjɾɚ", "ɹajɾɚ"]),
        ("rules", "Assimilation", ["impa", "iŋka", "inta"]),
    ],
)
def test_the_worked_grammars_give_the_textbooks_outputs(screen, title, outputs, visitor):
    job = visitor.send(screen, **SCREENS[screen].examples.get(title, {}))
    assert [row["output"] for row in rows(job)] == outputs


def test_the_example_survives_ticking_ranks_and_taking_its_features(visitor):
    plain = visitor.send("derive")
    assert rows(visitor.send("derive", ranked="on")) == rows(plain)
    assert rows(visitor.send("derive", features=plain.result["features"])) == rows(plain)


def test_messages_are_in_the_pages_terms(visitor):
    form = visitor.start("derive", words="").form
    said = reworded("use `fit_mappings`, `start` or `phonofsa languages`; give `grammar`", form)
    assert "`" not in said and "“Find the grammar” on the screen “Induce”" in said
    assert visitor.send("learn", lexicon="p a").result["summary"] == "1 word, with 2 segments"
    assert 'href="/workspace"' in visitor.client.get("/no-such-screen").text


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
        (
            "derive",
            {"words": "\npax", "grammar": "Max 1", "features": FEATURES},
            "words",
            "line 2: unknown segment 'x'",
        ),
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
    assert "at least 2 resamples" in visitor.error(job, "")


def test_no_request_names_a_path(visitor, tmp_path):
    maxent.fit_ngram(WORDS).save(path := tmp_path / "private.fsa")
    assert "not on offer" in visitor.post("score", model=str(path)).text
    (words := tmp_path / "private.txt").write_text(LEXICON)
    job = visitor.send("learn", lexicon=str(words))
    assert visitor.get(job, "/inputs/lexicon.txt").text == str(words)

    job = visitor.send("learn", lexicon=(b"p a\nt a", str(words)))
    assert job.result["summary"] == "2 words, with 3 segments"
    assert words.read_text() == LEXICON
    for part in "/inputs/..", "/downloads/..", "/plot.svg", "/tables/1.tsv":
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
    reply = visitor.post("score", words=(b"cat\n" * 300, "long.txt"))
    assert reply.status_code == 413
    assert "use the command" in reply.text
    assert visitor.jobs.all() == []


def test_the_form_says_how_words_are_written(visitor):
    job = visitor.send("score", words="cat\nhouse\nk{t", model="english")
    cat = f"{maxent.score(['cat']).penalty[0]:.3f}"
    assert visitor.get(job).text.count(cat) == 1
    job = visitor.send("score", words='"kQt', model="english", written="xsampa", read="Q=æ, x=k")
    assert cat in visitor.get(job).text and "--read x=k" in job.command_line
