"""Each screen's commands, and the options in its first view with their examples."""

from __future__ import annotations

from importlib.resources import files

from maxent.commands import COMMANDS
from maxent.web import drawings
from maxent.web.forms import Action, Screen


def _example(name: str) -> str:
    return (files("maxent.web") / "examples" / name).read_text(encoding="utf-8")


_SCORE = Screen(
    "score",
    "Score",
    "How good a word would each of these be, and which segments are to blame?",
    {"words": "blɪk\nbnɪk\nŋæp\nʃlɛm\nsphere\nK AE1 N HH", "model": ""},
    (Action("Score", COMMANDS["score"], drawings.scores),),
)

_DIVIDE = Screen(
    "divide",
    "Divide",
    "Where would speakers divide these words into syllables, and how often?",
    {"words": "lemon\nalarm\nholy\nˈblɪkstɚ", "model": "", "best": "3"},
    (Action("Divide", COMMANDS["divide"], drawings.divisions),),
)

_LEARN = Screen(
    "learn",
    "Learn",
    "From a language's word list, learn a grammar of constraints, a divider into syllables, or "
    "a model of how wordlike people would find new words. The example is a made-up language.",
    {"lexicon": _example("lexicon.txt")},
    (
        Action("Check the segments", COMMANDS["features"], drawings.features, ("counts",)),
        Action("Learn a grammar", COMMANDS["learn"], drawings.grammar, model_name="grammar"),
        Action(
            "Learn a divider", COMMANDS["fit divisions"], drawings.divider, model_name="divider"
        ),
        Action(
            "Learn wordlikeness",
            COMMANDS["fit wordlikeness"],
            drawings.wordlikeness,
            model_name="wordlikeness",
        ),
    ),
)

_TABLEAUX = Screen(
    "tableaux",
    "Tableaux",
    "Which constraint weights best predict how often each candidate was observed?",
    {"tableaux": _example("tableaux.txt"), "test_each": ""},
    (Action("Fit the weights", COMMANDS["fit tableaux"], drawings.weights),),
)

_DERIVE = Screen(
    "derive",
    "Derive",
    "Write a grammar, and see what it makes of an input. You list no candidates.",
    {
        "words": "bad\ndabin",
        "grammar": _example("grammar.txt"),
        "features": _example("features.txt"),
        "best": "4",
    },
    (Action("Derive", COMMANDS["derive"], drawings.derivations),),
)

_MATCH = Screen(
    "match",
    "Match",
    "Make nonce words that are like these in shape, in score and in neighbours.",
    {"words": "lemon\nstrike\nballoon", "count": "4", "lexicon": "", "seed": "1"},
    (Action("Make matches", COMMANDS["match"], drawings.matches),),
)

SCREENS = {screen.name: screen for screen in (_SCORE, _DIVIDE, _LEARN, _TABLEAUX, _DERIVE, _MATCH)}
