"""Every job and its options, declared once. The command line and the page are made from these.

declaration.py  what an `Option` and a `Command` are, and how to add one
arguments.py    what a command's function is given
outcome.py      what it hands back
options.py      the options that several commands share
inputs.py       the reading of the models and words that those name
files.py        the writing of the files that options name
layout.py       tables and models as text for people

The other modules hold the commands. They import the library only when they run, so that help is
instant.
"""

from maxent.commands import (
    division,
    experiments,
    fitting,
    inspecting,
    mappings,
    rankings,
    replicating,
    scoring,
    spelling,
    stimuli,
    syllables,
    tableaux,
    wordlikeness,
)

_IN_ORDER_OF_HELP = (
    *(scoring, syllables, stimuli, spelling, tableaux, wordlikeness, mappings, fitting),
    *(division, rankings, inspecting, experiments, replicating),
)
COMMANDS = {command.name: command for module in _IN_ORDER_OF_HELP for command in module.COMMANDS}

GROUPS = {
    "fit": "Fit a model to a lexicon, to tableaux or to judgments.",
    "replicate": "Repeat a published study.",
}
"""The first words of the commands that have two."""
