"""Runs the manual's examples, in the order of each page."""

import re
import shlex
import shutil

import pytest

import fsa
import maxent
from helpers import ROOT, public

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, run, write):
    """A `text NAME` block is a file. In a `console` block, `...` stands for any output."""
    names = {}
    if page.stem == "languages":
        public("wikipron/deu_latn_broad.tsv")
    for name in set(
        re.findall(r"\b\w+_broad\.tsv", page.read_text("utf-8")) if page.stem == "tutorial" else ()
    ):
        write(public(f"wikipron/{name}").read_bytes(), name)
    for language, name, body in BLOCK.findall(page.read_text("utf-8")):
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
            expected = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
            printed = (result.err if failing else result.out).strip()
            assert re.fullmatch(expected, printed, re.DOTALL), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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
