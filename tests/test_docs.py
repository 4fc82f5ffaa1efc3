"""Runs the manual's examples, in the order of each page."""

import re
import shlex
import shutil

import pytest

import fsa
import maxent
from helpers import ROOT, public

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FIGURE = r"(\d+\.\d{3}\b)"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def agrees(shown, printed):
    """Whether some output is as shown, but for the last digits, which vary with the processor."""
    pieces = [re.split(FIGURE, part.strip()) for part in shown.split("...")]
    pattern = ".*?".join(FIGURE.join(map(re.escape, own[::2])) for own in pieces)
    figures = [float(figure) for own in pieces for figure in own[1::2]]
    found = re.fullmatch(pattern, printed, re.DOTALL)
    return found and [*map(float, found.groups())] == pytest.approx(figures, abs=0.0035)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name_of
)
def test_examples(page, run, write):
    """A `text NAME` block is a file. In a `console` block, `...` stands for any output."""
    names = {}
    text = page.read_text("utf-8")
    if re.search(r"^\$ .*(--language|daland)", text, re.MULTILINE):
        public("wikipron")
    for name in set(re.findall(r"(?<![\w/\[])\w+_broad\.tsv", text)):
        write(public(f"wikipron/{name}").read_bytes(), name)
    for language, name, body in BLOCK.findall(text):
        if name:
            write(body, name)
        elif language == "python":
            exec(body, names)
        for example in (
            re.split(r"^\$ ", body, flags=re.MULTILINE)[1:] if language == "console" else ()
        ):
            command, _, shown = example.partition("\n")
            if " draw " in command and not shutil.which("dot"):
                continue
            failing = shown.startswith("error:")
            result = run(*shlex.split(command)[1:], status=2 * failing, terminal=True)
            printed = (result.err if failing else result.out).strip()
            assert agrees(shown, printed), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs" / "library.md").read_text("utf-8")
    for package in fsa, maxent:
        for name in package.__all__:
            assert getattr(package, name).__doc__
            assert re.search(rf"\b{name}\b", reference), name


def test_every_limit_is_documented():
    limits = (ROOT / "docs" / "formats.md").read_text("utf-8").partition("## Limits")[2]
    for name, value in vars(fsa.limits).items():
        assert not name.isupper() or name == "MODEL_BYTES" or f" {value:,}" in limits, name
