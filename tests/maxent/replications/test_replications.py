import itertools
import json
import re

import pytest

import fsa
import maxent
from fsa.formats.tables import json_text
from helpers import TOY, WORDS, public
from maxent.division.edges import STANDARD


def test_koirala():
    report = maxent.replicate_koirala()
    assert report["parameters"] == {"ngram": 6162, "feature": 133}
    assert report["machine_parameters"]["feature"] == 22 * 3 * 3
    for table in report["clusters"], report["clusters_by_counts"]:
        assert table.cluster.tolist() == ["m p", "ŋ k", "n t"]
        assert (table.onset < table.coda).all()


def test_allen():
    public("blick-lexicon.txt"), public("byu-syllabification.csv")
    report = maxent.replicate_allen(resamples=20, sweep=True)
    summary = json.loads(json_text(report.summary()))
    assert [
        summary[n] for n in ("constraints", "lexicon_words", "edge_forms", "attested_edge_forms")
    ] == [102, 18033, 432, 141]
    assert list(summary["ablation"]) == [
        "stress",
        "stopglottalized",
        "vglottalized",
        "anticnasal",
        "onset_nocoda",
    ]
    assert report["example_tableaux"].responses.tolist() == [10, 10, 21, 1]
    assert report["exclusions"].left.iloc[-1] == summary["items"]
    assert (summary["judgment_weight_mean"], summary["judgment_weight_sd"]) == pytest.approx(
        STANDARD, abs=1e-3
    )
    # Weights are fixed only up to a constant, but the gap between two onsets is the paper's.
    _, ch, th = summary["unattested_forms"]
    assert th["attested_only"] - ch["attested_only"] == pytest.approx(
        th["paper"] - ch["paper"], abs=0.002
    )
    assert len(report["sweep"]) == 4 * 4 * 4 * 2
    assert set(re.findall(r'(?:src|href)="(\w+)', report.html())) == {"data"}


def test_the_study_on_a_users_own_language(write):
    lines = ["division,responses"]
    for early, (v, c, u) in enumerate(itertools.product("ai", "pbm", "ai"), 3):
        lines += [f"p {v} . {c} {u},{early}", f"p {v} {c} . {u},5"]
    report = maxent.replicate_allen(
        fsa.Lexicon(WORDS),
        maxent.read_judgments(write("\n".join(lines))),
        features=TOY,
        rules=write("feature\tsegments\tcontext\tmark\nnasalized\t[+syllabic]\t_ m\tⁿ\n", "rules"),
        constraints=write(
            "constraint\tfamily\n*[+nasalized] #\t<nasality>\n*i #\tphoneme\n*b #\tphoneme\n"
            "*[-syllabic] #\tshape\n",
            "constraints",
        ),
        resamples=10,
        sweep=True,
    )
    assert (report["items"], report["edge_forms"], list(report["ablation"])) == (
        12,
        14,
        ["<nasality>", "shape"],
    )
    assert "<nasality>" not in report.html()
