"""Workbooks that LibreOffice has saved, and our downloads as it opens them."""

import csv
import shutil
import subprocess

import pytest

from visitor import rows

WORDS = ["t͡ʃãŋ", "ˈɡʊːθ", "ʔə̃ɾ", "n̩tʰɛ"]
LIST = "id,ipa,frequency\n" + "".join(f"x{n},{word},{n + 1}\n" for n, word in enumerate(WORDS))
# LibreOffice works out the formula, and stores its value beside it.
TABLEAUX = "Input,Output,Frequency,*Coda\nlɪŋk,lɪŋ,=1+2,0\n,lɪŋk,1,1\n"
UTF8_CSV = "Text - txt - csv (StarCalc):44,34,76"


@pytest.fixture
def convert(tmp_path):
    """Has LibreOffice open some files and save each in another format, in the folder `saved`."""
    if not (program := shutil.which("soffice")):
        pytest.skip("workbooks are tested with LibreOffice; install libreoffice-calc-nogui")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"

    def converted(files, *options):
        command = [program, profile, "--headless", *options, "--outdir", tmp_path / "saved"]
        subprocess.run([*command, *files], check=True, timeout=120)
        return tmp_path / "saved"

    return converted


def test_its_workbooks_are_read_and_ours_open_in_it(convert, visitor, write):
    texts = write(LIST, "list.csv"), write(TABLEAUX, "tableaux.csv")
    saved = convert(texts, f"--infilter={UTF8_CSV}", "--convert-to", "xlsx")
    words, tableaux = ((path.read_bytes(), path.name) for path in sorted(saved.glob("*.xlsx")))
    fit = visitor.send("tableaux", tableaux=tableaux)
    assert rows(fit)[0]["weight"] == "1.099"
    model = visitor.model(visitor.send("fit-ngram", lexicon=words))
    scores = visitor.send("score", words=words, model=model.id)
    assert [row["word"] for row in rows(scores)] == WORDS

    books = [
        write(visitor.get(job, f"/tables/{number}.xlsx").data, f"{name}.xlsx")
        for name, job, number in (("scores", scores, 0), ("predictions", fit, 1))
    ]
    convert(books, "--convert-to", f"csv:{UTF8_CSV}")
    opened = {}
    for name in "scores", "predictions":
        with open(saved / f"{name}.csv", encoding="utf-8", newline="") as file:
            opened[name] = list(csv.DictReader(file))
    assert [row["word"] for row in opened["scores"]] == WORDS
    penalties = [float(row["penalty"]) for row in opened["scores"]]
    assert penalties == pytest.approx(scores.table(0)["penalty"])
    assert [row["candidate"] for row in opened["predictions"]] == ["lɪŋ", "lɪŋk"]
