"""Every declared command is the same on the command line and on the page."""

import html
import io
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner
from werkzeug.datastructures import FileStorage, MultiDict

import fsa
from fsa.words.lexicon import ALPHABETS
from helpers import TOY_TABLE, WORDS, public
from maxent.cli.app import app
from maxent.cli.signatures import typer_function
from maxent.commands import COMMANDS, options
from maxent.commands.arguments import OptionError
from maxent.commands.outcome import Outcome
from maxent.web import drawings
from maxent.web.forms import Action, Form, Screen
from maxent.web.jobs import Jobs
from maxent.web.screens import SCREENS
from maxent.web.server import create_app
from maxent.web.uploads import entry_for

every_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


@pytest.fixture
def jobs(tmp_path_factory):
    jobs = Jobs(tmp_path_factory.mktemp("jobs"))
    yield jobs
    jobs.cancel()


def filled(command, values, jobs, folder, like=None):
    """The form of a screen that says only which command it is. Bytes are uploaded."""
    action = SCREENS[like].actions[0] if like else Action("Run", command, drawings.plain)
    screen = Screen("any", "Any", "", {}, (action,))
    typed = MultiDict({name: v for name, v in values.items() if not isinstance(v, bytes)})
    uploads = {
        f"{name}-file": FileStorage(io.BytesIO(value), f"{name}.dat")
        for name, value in values.items()
        if isinstance(value, bytes)
    }
    entries = {f.name: entry_for(f, typed, uploads, jobs, folder) for f in screen.fields}
    for entry in entries.values():
        if entry.file:  # where the command will look for it
            Path(entry.file_name).write_bytes(entry.file.read_bytes())
    return Form(screen, action, entries)


def parsed(command, line):
    """What the command's function is given for this line, or None if the line is refused."""
    given = []
    spy, alone = replace(command, function=lambda a: given.append(a) or Outcome()), typer.Typer()
    alone.command()(typer_function(spy))
    reply = CliRunner().invoke(alone, shlex.split(line)[1 + len(command.name.split()) :])
    assert reply.exit_code == (0 if given else 2), reply.output
    return given[0] if given else None


def comparable(command, args):
    """The values, with files by their contents, since the page names them otherwise."""

    def plain(option, value):
        if isinstance(value, list | fsa.Lexicon):
            return [plain(option, each) for each in value]
        is_file = option.is_input and value and Path(value).is_file()
        return Path(value).read_bytes() if is_file else (type(value), value)

    return {option.name: plain(option, getattr(args, option.name)) for option in command.options}


def samples(option):
    """Things to enter in an option's field."""
    if option.name == "language":
        return ["de"]
    if option.is_input:
        return [b"uploaded", *option.choices, *(["typed"] if option.rows else [])]
    if option.kind in ("choice", "output"):
        return [*option.choices, *([list(option.choices)] if option.repeated else [])]
    return {
        "words": ["p a\n-b a", b"p a"],
        "switch": ["on"],
        "integer": ["7", str(-1 if option.least is None else option.least)],
        "number": ["0.25", "-3", "inf"],
        "text": ["[+a,-b] #", *option.choices, *(["a\nb c"] if option.repeated else [])],
        "names": ["a", "a, b c"],
    }[option.kind]


def least_form(command):
    needed = [o for o in command.options if o.on_page and (o.required or o.kind == "words")]
    if command.name == "measures":  # a lone file on the command line is the first of its two
        needed = [command.option_called("lexicon")]
    return {option.name: samples(option)[0] for option in needed}


def fields_of(command):
    return Action("Run", command, drawings.plain).options.values()


@every_command
def test_defaults_and_values_reach_the_function_alike(command, jobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    least = least_form(command)
    unsaid = comparable(command, filled(command, least, jobs, tmp_path).arguments(None))
    for option in fields_of(command):
        changed = option.name in least
        for values in least, *(least | {option.name: value} for value in samples(option)):
            form = filled(command, values, jobs, tmp_path)
            on_page = comparable(command, form.arguments(None))
            assert on_page == comparable(command, parsed(command, form.command_line)), values
            changed |= on_page != unsaid
        assert changed, option.name


@every_command
def test_both_refuse_what_is_out_of_range(command, jobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for option in fields_of(command):
        wrong = {"integer": ["x", "1.5"], "number": ["x", "1,5"]}.get(option.kind, [])
        wrong += [] if option.least is None else [str(option.least - 1)]
        wrong += ["other"] if option.kind == "choice" and option.strict else []
        wrong += [""] if option.required else []
        for value in wrong:
            form = filled(command, least_form(command) | {option.name: value}, jobs, tmp_path)
            with pytest.raises(OptionError) as refusal:
                form.arguments(None)
            assert refusal.value.option == option.name
            assert parsed(command, form.command_line) is None, form.command_line


@every_command
def test_no_text_on_the_page_becomes_a_path(command, jobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "job").mkdir()
    (private := tmp_path / "private.txt").write_text("p a")
    for option in fields_of(command):
        if option.is_input or option.kind == "output":
            form = filled(command, least_form(command) | {option.name: str(private)}, jobs, folder)
            if option.kind in ("model", "output"):
                with pytest.raises(OptionError, match="not on offer"):
                    form.arguments(None)
            else:
                value = getattr(form.arguments(None), option.name)
                path = Path(value[0] if option.repeated else value)
                assert (path.parent, path.read_text()) == (folder, str(private))


def test_a_typed_word_is_not_tried_as_a_file_on_the_page(jobs, run, tmp_path):
    words = str(tmp_path / "words.txt")
    assert "is a file" in run("score", words, status=2).err
    job = jobs.start(lambda folder: filled(COMMANDS["score"], {"words": words}, jobs, folder))
    job.wait(120)
    assert "is a file" not in job.complaint[1]


LEXICON, FEATURES = "\n".join(WORDS), TOY_TABLE.encode()
TRAINED = {"lexicon": LEXICON, "features": FEATURES}
ENGLISH = "K AE1 T\nAE1 N T\nS IY1\nL EH1 M AH0 N\nS T R AY1 K\nB L AE1 K"
TABLEAUX = "Input,Output,Frequency,NoCoda,Max\npat,pat,{},1,0\npat,pa,3,0,1"
GRAMMAR = {"grammar": b"*p\t1.5\n*[]\t3", "features": FEATURES}
CASES = {
    "score": {"words": "p a p\nb a", "violations": "on", "max_length": "4"} | GRAMMAR,
    "explain": {"words": "blɪk"},
    "divide": {"words": b"id,word\n1,lemon\n2,holy", "keep_columns": "on", "best": "2"},
    "syllables": {"lexicon": "pa.ta\npan", "count": "shapes"},
    "sample": {"count": "3", "seed": "1", "length": "2:4", "exclude": b"K AE1 T"},
    "match": {"words": "m a p a", "lexicon": LEXICON.encode(), "seed": "1", "keep": "0.3"},
    "pronounce": {"words": "florp\ncat", "best": "2"},
    "spell": {"words": "F L AO1 R P", "language": "English"},
    "fit spellings": {"lexicon": "casa\tk a z a\nsano\ts a n o\nnano\tn a n o"},
    "languages": {"name": "de"},
    "derive": {"words": "b a b", "grammar": "*[+voice] #\t3\nMax\t5\nDep\t5\nIdent\t1"}
    | {"features": FEATURES, "typeset": "tex"},
    "constraints": {"features": FEATURES},
    "learn": TRAINED | {"max_constraints": "3", "selection": "gain", "start": b"*b #"},
    "rank": {"tableaux": TABLEAUX.format(0), "hasse": "dot", "praat": "OTGrammar"},
    "typology": {"tableaux": TABLEAUX.format(0), "framework": "hg", "implications": "csv"},
    "profile": {"lexicon": "anga\nnata", "read": "ng=ŋ"},
    "features": {"lexicon": LEXICON, "counts": "on"},
    "show": {"model": "edges"},
    "draw": {"picture": "dot", "constraint": "*# NG\n*HH #"},
    "export": {"exported": "txt", "to": "ucla-cli"} | GRAMMAR,
    "evaluate": {"ratings": b"item,rating\nB L IH1 K,5\nB W IH1 K,3\nB N IH1 K,1"}
    | {"model": "edges", "resamples": "20"},
    "measures": {"lexicon": LEXICON, "test": "p a m"},
    "fit tableaux": {"tableaux": TABLEAUX.format(1), "framework": ["noisy-hg", "maxent"]}
    | {"otsoft": "txt", "predictions": "tsv", "temperature": "2"},
    "fit wordlikeness": TRAINED | {"weighting": "type"},
    "fit mappings": {"pairs": "input,output\nb a b,b a p\na b a,a b a", "features": FEATURES}
    | {"max_constraints": "4", "sigma": "10"},
    "fit grammar": TRAINED | {"constraints": "*b #", "negative": "on", "max_length": "6"},
    "fit pdfa": TRAINED | {"join": "voice,nasal", "segment_factor": "on"},
    "fit ngram": TRAINED | {"order": "3", "k": "0.5"},
    "fit albright": TRAINED | {"syllables": "on"},
    "fit english": {"lexicon": ENGLISH},
    "fit edges": {"lexicon": ENGLISH, "raw": "on"},
    "fit divisions": {"lexicon": SCREENS["learn"].first_view["lexicon"], "suggest": "2"}
    | {"more_words": b"tuka"},
    "replicate allen": {"resamples": "5"},
    "replicate koirala": {},
}


@every_command
def test_the_same_values_give_the_same_result(command, jobs, run):
    if command.name == "replicate allen":
        public("blick-lexicon.txt"), public("byu-syllabification.csv")
    job = jobs.start(lambda folder: filled(command, CASES[command.name], jobs, folder))
    job.wait(300)
    assert job.complaint is None
    client = create_app(jobs).test_client()
    page = client.get(f"/jobs/{job.id}").text

    # The page has a control for each of typer's options, but for --file and the result's place.
    typers = typer.main.get_command(app)
    for word in command.name.split():
        typers = typers.commands[word]
    form = page[page.index('<form id="form"') : page.index("</form>")]
    controls = set(re.findall(r'<(?:input|select|textarea)[^>]*?\sname="(\w+)', form))
    own = {parameter.name for parameter in typers.params}
    assert controls == own - {"output", "format", "overwrite", "file"}

    line = shlex.split(html.unescape(re.search(r'id="command".*?>(.*?)</pre>', page, re.S)[1]))
    has_format = any(option.name == "format" for option in command.options)
    printed = run(*line[1:], *["--format", "tsv"] * has_format).out
    if job.model:
        shown = run("show", job.model.name).out
        assert shown == run("show", job.model).out
        printed = printed or shown
    assert printed or job.result.downloads
    if printed:
        assert printed == client.get(f"/jobs/{job.id}/tables/0.tsv").text
    outputs = [
        o for o in fields_of(command) if o.kind == "output" and o.name in CASES[command.name]
    ]
    assert len(job.result.downloads) >= len(outputs)
    for name in job.result.downloads:
        (written,) = Path().glob(f"exported.txt/{name}" if command.name == "export" else name)
        assert written.read_bytes() == client.get(f"/jobs/{job.id}/downloads/{name}").data


def test_the_page_derives_by_rules(jobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = {"words": "ata", "rules": "Voicing: t → d / V _ V"}
    job = jobs.start(lambda folder: filled(COMMANDS["derive"], values, jobs, folder, "derive"))
    job.wait(120)
    assert job.result.tables[0].rows == [{"input": "ata", "Voicing": "ada", "output": "ada"}]
    assert b"Voicing & ada" in job.result.downloads["derivations.tex"]


@every_command
def test_names_and_flags_are_unambiguous(command):
    names = [option.name for option in command.options]
    flags = [flag for option in command.options for flag in option.all_flags]
    assert len({*names, "monitor", "reading", "given", "get", "context"}) == len(names) + 5
    assert len(set(flags)) == len(flags)


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_a_shared_field_means_the_same_to_each_button(screen):
    for field in screen.fields:
        used = [a.options[field.name] for a in screen.actions if field.name in a.options]
        assert len({(o.kind, o.default, o.repeated, o.least, *o.choices) for o in used}) == 1


def test_every_alphabet_is_on_offer():
    assert tuple(options.READING[0].choices) == ALPHABETS
