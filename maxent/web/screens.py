"""Each screen's commands, and the options in its first view with their examples."""

from __future__ import annotations

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from maxent.commands import COMMANDS
from maxent.web import drawings, notation
from maxent.web.drawings import Titled
from maxent.web.forms import Action, Screen


def _example(name: str) -> str:
    return (files("maxent.web") / "examples" / f"{name}.txt").read_text(encoding="utf-8")


def _button(label: str, command: str, draw: Callable[..., Any], model: str = "") -> Action:
    return Action(label, COMMANDS[command], draw, model)


def _fitting(name: str, title: str, lead: str, **first_view: str) -> Screen:
    """The screen of one of the commands that fit a model to a word list."""
    button = _button("Fit the model", f"fit {name}", drawings.fitted, title.lower())
    return Screen(f"fit-{name}", title, lead, {"lexicon": _LEXICON} | first_view, (button,))


_LEXICON = _example("lexicon")
_READY = {"language": "", "model": ""}
_KEPT = ("keep_columns",)

_SCORE = (
    Screen(
        "score",
        "Score",
        "How good a word would each of these be, and which segments are to blame?",
        {"words": "/blɪk/\n/bnɪk/\n/ŋæp/\n/ʃlɛm/\nsphere\nK AE1 N HH", **_READY},
        (_button("Score", "score", drawings.scores),),
        ticked=_KEPT,
    ),
    Screen(
        "explain",
        "Explain",
        "What does each part of the model add to a word's penalty?",
        {"words": "blɪk\nbnɪk", **_READY},
        (_button("Explain", "explain", Titled("Parts of each penalty", grouped=True)),),
    ),
    Screen(
        "measures",
        "Measures",
        "Give words their phonotactic probabilities, neighbours and syllable frequencies.",
        {"test": "B L IH1 K\nF L AO1 R P\nK AE1 T", "language": ""},
        (_button("Measure", "measures", Titled("Measures")),),
        ticked=_KEPT,
    ),
    Screen(
        "ratings",
        "Ratings",
        "How well do a model's scores agree with people's ratings? The example's are made up.",
        {"ratings": _example("ratings"), **_READY},
        (_button("Compare", "evaluate", Titled("Agreement", "Intervals are in brackets.")),),
    ),
)

_DIVIDE = (
    Screen(
        "divide",
        "Divide",
        "Where would speakers divide these words into syllables, and how often?",
        {"words": "lemon\nalarm\nholy\n/ˈblɪkstɚ/", **_READY, "best": "3"},
        (_button("Divide", "divide", drawings.divisions),),
        ticked=_KEPT,
    ),
    Screen(
        "syllables",
        "Syllables",
        "List the syllables of a word list, or count its onsets, codas or shapes.",
        {"lexicon": _LEXICON, "count": "shapes", "model": ""},
        (_button("Count", "syllables", Titled("Syllables")),),
    ),
)

_SPELL = (
    Screen(
        "pronounce",
        "Pronounce",
        "How would readers say these spellings?",
        {"words": "florp\nghough\nmave", **_READY, "best": "3"},
        (_button("Pronounce", "pronounce", Titled("Readings", grouped=True)),),
        ticked=_KEPT,
    ),
    Screen(
        "spell",
        "Spell",
        "How can these words be spelled so that readers say them as meant?",
        {"words": "flɔɹp\nˈblɪkɚ\nM EY1 V", **_READY, "best": "3"},
        (_button("Spell", "spell", Titled("Spellings", grouped=True)),),
        ticked=_KEPT,
    ),
)

_LEARN = (
    Screen(
        "learn",
        "Learn",
        "From a language's word list, learn a grammar of constraints, a divider into syllables, "
        "or a model of how wordlike people would find new words. The example is a made-up "
        "language.",
        {"lexicon": _LEXICON},
        (
            _button("Check the segments", "features", drawings.features),
            _button("Learn a grammar", "learn", drawings.fitted, "grammar"),
            _button("Learn a divider", "fit divisions", drawings.fitted, "divider"),
            _button("Learn wordlikeness", "fit wordlikeness", drawings.fitted, "wordlikeness"),
        ),
        ticked=("counts",),
    ),
    Screen(
        "fit-grammar",
        "Your constraints",
        "Weight your own constraints on word shape against a word list.",
        {"lexicon": _LEXICON, "constraints": "*# ŋ\n*[+nasal][-voice]\n*[-sonorant] #"},
        (_button("Fit the weights", "fit grammar", drawings.fitted, "grammar"),),
        key="patterns",
    ),
    _fitting("ngram", "N-gram", "Fit a smoothed n-gram model of segments.", order=""),
    _fitting("pdfa", "PDFA", "Fit a product of small machines, one for each feature."),
    _fitting("albright", "Class bigram", "Fit Albright's bigram model over natural classes."),
    _fitting(
        "spellings",
        "Speller",
        "From a pronouncing dictionary, learn to pronounce and to spell.",
        lexicon=_example("dictionary"),
    ),
    Screen(
        "profile",
        "Profile",
        "See what sound each sign of a word list is taken for.",
        {"lexicon": _LEXICON},
        (_button("Show the profile", "profile", Titled("Profile")),),
    ),
)

_TABLEAUX = (
    Screen(
        "tableaux",
        "Tableaux",
        "Which constraint weights best predict how often each candidate was observed?",
        {"tableaux": _example("tableaux"), "test_each": ""},
        (_button("Fit the weights", "fit tableaux", drawings.weights),),
    ),
    Screen(
        "rank",
        "Rank",
        "Which ranking gives all the winners, and what shows it?",
        {"tableaux": _example("ranking"), "constraints": ""},
        (_button("Rank", "rank", drawings.ranking),),
        examples=notation.RANKINGS,
        key="grammars",
    ),
    Screen(
        "typology",
        "Typology",
        "Which languages do these constraints predict, under every ranking?",
        {"tableaux": _example("ranking"), "constraints": "", "framework": ""},
        (_button("List the languages", "typology", drawings.sheets),),
        examples=notation.TYPOLOGIES,
        key="grammars",
    ),
)

_DERIVE = (
    Screen(
        "derive",
        "Derive",
        "Write a grammar, and see what it makes of an input. You list no candidates.",
        {"words": "bad\ndabin", "grammar": notation.DEVOICING},
        (_button("Derive", "derive", drawings.derivations),),
        examples=notation.GRAMMARS,
        key="grammars",
    ),
    Screen(
        "rules",
        "Rules",
        "Write ordered rules, and follow each input through them.",
        notation.PLURALS,
        (_button("Derive", "derive", drawings.derivations),),
        examples=notation.RULES,
        key="rules",
    ),
    Screen(
        "induce",
        "Induce",
        "From pairs of input and output, find a grammar, or weight your own constraints.",
        {"pairs": _example("pairs"), "constraints": ""},
        (_button("Find the grammar", "fit mappings", drawings.mappings, "mapping"),),
        key="grammars",
    ),
    Screen(
        "constraints",
        "Constraints",
        "These standard constraints can be used by name in any grammar.",
        {},
        (_button("List them", "constraints", drawings.constraints),),
    ),
)

_MATCHES = (
    "Neighbours are real words one edit away; OLD20 is the mean distance to the 20 nearest. "
    "Unlike Wuggy's, it does not count a real word as its own neighbour."
)
_MATCH = (
    Screen(
        "match",
        "Match",
        "Make nonce words that are like these in shape, in score and in neighbours.",
        {"words": "lemon\nstrike\nballoon", "count": "4", **_READY, "seed": "1"},
        (_button("Make matches", "match", Titled("Matches", _MATCHES, grouped=True)),),
    ),
    Screen(
        "sample",
        "Sample",
        "Draw nonce words at random from a model.",
        {"count": "10", **_READY, "seed": "1"},
        (_button("Draw words", "sample", Titled("Words")),),
    ),
)

_MODELS = (
    Screen(
        "show",
        "Show",
        "Read a model's constraints and weights.",
        {"model": ""},
        (_button("Show", "show", drawings.model),),
    ),
    Screen(
        "draw",
        "Draw",
        "Draw the machine of a constraint or of a small model, or plot a model's weights.",
        {"constraint": "*[+nasal][-voice]", "model": "", "picture": "svg"},
        (_button("Draw", "draw", drawings.picture),),
        key="patterns",
    ),
    Screen(
        "export",
        "Export",
        "Write a model for OpenFst, the UCLA learner or OTSoft.",
        {"model": "", "to": "", "exported": "fst"},
        (_button("Export", "export", drawings.files),),
        is_slow=True,
    ),
    Screen(
        "languages",
        "Languages",
        "These languages are ready: choose one from the menu “Language” on any screen.",
        {"name": ""},
        (_button("List them", "languages", Titled("Languages")),),
    ),
)

_STUDIES = (
    Screen(
        "allen",
        "Allen",
        "Repeat Allen's simulation of English syllable division from word edges.",
        {},
        (_button("Repeat the study", "replicate allen", drawings.study),),
        is_slow=True,
    ),
    Screen(
        "koirala",
        "Koirala",
        "Repeat Koirala's study of feature PDFAs with syllable positions.",
        {},
        (_button("Repeat the study", "replicate koirala", drawings.study),),
        is_slow=True,
    ),
    Screen(
        "fit-edges",
        "Word edges",
        "Fit Allen's grammar of word edges, by default to the CMU dictionary.",
        {"lexicon": ""},
        (_button("Fit the model", "fit edges", drawings.fitted, "edges"),),
        is_slow=True,
    ),
    Screen(
        "fit-english",
        "English",
        "Fit the default English model again, by default to the BLICK lexicon.",
        {"lexicon": ""},
        (_button("Fit the model", "fit english", drawings.fitted, "english"),),
        is_slow=True,
    ),
)

SECTIONS = {
    "Score": _SCORE,
    "Divide": _DIVIDE,
    "Spell": _SPELL,
    "Learn": _LEARN,
    "Tableaux": _TABLEAUX,
    "Derive": _DERIVE,
    "Match": _MATCH,
    "Models": _MODELS,
    "Studies": _STUDIES,
}
SCREENS = {screen.name: screen for screens in SECTIONS.values() for screen in screens}

USES = {
    "scorer": dict.fromkeys(("score", "match", "sample", "show"), "model"),
    "divider": dict.fromkeys(("divide", "show"), "model"),
    "speller": dict.fromkeys(("pronounce", "show"), "model"),
    "mapping": dict.fromkeys(("derive", "show"), "model"),
    "list": {"score": "words", "divide": "words", "learn": "lexicon"},
    "tableaux": dict.fromkeys(("tableaux", "rank", "typology"), "tableaux"),
    "pairs": {"induce": "pairs"},
    "ratings": {"ratings": "ratings"},
    "grammar": {"derive": "grammar"},
    "rules": {"rules": "rules"},
    "features": dict.fromkeys(("learn", "derive"), "features"),
}
"""Under each kind of file in the workspace, the screens that it is offered to, with their field."""
