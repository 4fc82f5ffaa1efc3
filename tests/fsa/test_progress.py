"""Reports of progress."""

import maxent
from fsa.progress import report, stepping, watching


def test_a_loop_is_reported_and_what_is_inside_it_is_not():
    heard = []
    report("nobody listens")
    with watching(lambda *said: heard.append(said)):
        with stepping("ab", "letter") as steps:
            for letter in steps:
                report(letter)
        report("done")
    assert heard == [("letter 1 of 2", 0), ("letter 2 of 2", 0.5), ("done", None)]


def test_a_fit_reports_its_likelihood():
    heard = []
    rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
    with watching(lambda line, share: heard.append(line)):
        fit = maxent.fit_tableaux(rows)
    assert heard[-1].endswith(f"{fit.fit.log_likelihood:.1f}")
