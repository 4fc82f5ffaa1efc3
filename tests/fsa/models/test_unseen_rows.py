"""A word's result is the same alone and beside words that have other unseen segments."""

import numpy as np
import pytest

import fsa
import maxent

LEXICON = [
    f"{c}{v}{tone}{coda}"
    for c in "ptkm"
    for v in "aie"
    for tone in "˥˩"
    for coda in ("", "n", "ta˥", "pe")
]
MODELS = {
    "ngram": maxent.fit_ngram,
    "pdfa": maxent.fit_pdfa,
    "grammar": lambda words: maxent.fit_grammar(words, ["*[+nasal] #", "*[+high_tone]", "*[]"]),
    "divider": maxent.fit_divisions,
}


def odd_words():
    random, words = np.random.default_rng(0), ["bi", "piki˥", "taꜜte", "ꜜma˥", "taɡŋa", "aɡ˩ka˥"]
    parts = ["p", "b", "g", "ɡ", "ŋ", "ꜜt", "m˩"], ["a", "i", "o", "e"], ["", "", "˥", "˧", "˩ꜜ"]
    for size in random.integers(1, 4, 30):
        words.append("".join(random.choice(part) for _ in range(size) for part in parts))
    return words


@pytest.mark.parametrize("kind", MODELS)
def test_unseen_segments_of_other_rows_change_nothing(kind):
    model, words = MODELS[kind](LEXICON), odd_words()
    jobs = [lambda some: fsa.Divider.of(model).divide(some, 1)]
    for job in jobs if kind == "divider" else [*jobs, model.score]:
        together = job(words)
        for word, row in zip(words, together.to_dict("records"), strict=True):
            alone = job([word, "pa˥"]).to_dict("records")[0]
            assert alone == pytest.approx({name: row[name] for name in alone}, nan_ok=True)


def test_only_a_model_with_violations_gives_them(run):
    maxent.fit_ngram(LEXICON).save("m.fsa")
    assert (
        "only a constraint grammar"
        in run("score", "pa˥", "-m", "m.fsa", "--violations", status=2).err
    )


def test_a_divider_of_no_words_is_an_empty_machine():
    assert maxent.load_model("divisions").to_fst([]).num_states() == 0
