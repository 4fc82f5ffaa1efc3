"""The commands that make nonce words: sample and match."""

from __future__ import annotations

import math

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands import options as o
from maxent.commands.arguments import Arguments, blaming
from maxent.commands.declaration import CommandList, Option
from maxent.commands.inputs import (
    as_told,
    chosen_model,
    number_range,
    training,
    typed_words,
)
from maxent.commands.outcome import Outcome

COMMANDS = CommandList()
_PARTS = "onset", "rime", "vowels", "consonants", "first-syllable", "last-syllable"
_EXCLUDE = Option(
    "exclude",
    "lexicon",
    "Leave out these words; cmudict has English.",
    repeated=True,
    choices={"cmudict": "The CMU dictionary"},
)


@COMMANDS.add(
    "sample",
    Option("count", "integer", "The number of words.", default=10, flags=("-n",)),
    o.MODEL,
    *o.SPELLED,
    o.DRAW_SEED,
    Option("pattern", "text", 'Must match, as "# S [+nasal]".'),
    Option("length", "text", "The number of segments.", metavar="N[:M]"),
    Option("penalty", "text", "A band of scores.", metavar="LOW:HIGH"),
    _EXCLUDE,
    Option("distinct", "switch", "Draw no word twice."),
    Option("marks", "switch", "Write syllable marks."),
    Option(
        "no_spelling",
        "switch",
        "Draw from the model alone, whether or not it can be spelled.",
        label="No spelling",
    ),
    *o.TEXT_GRAMMAR,
    o.MAX_LENGTH,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def sample(args: Arguments) -> Outcome:
    """Draw words from a model, with conditions for stimuli."""
    model = chosen_model(args, args.model)
    length = penalty = None
    if args.length is not None:
        with blaming("length"):
            length = number_range(args.length.replace("-", ":"), int, 1, 100)
    if args.penalty is not None:
        with blaming("penalty"):
            penalty = number_range(args.penalty, float, -math.inf, math.inf)
    from maxent.english.spellings import transcribed

    lists = (as_told(args, fsa.read_lexicon(path, model.inventory)) for path in args.exclude)
    lists = (
        transcribed(words.with_variants(model.inventory.segments), model.reader) for words in lists
    )
    excluded = [word for words in lists for word in words]
    conditions = args.given("pattern", "distinct", "marks") | {"length": length, "penalty": penalty}
    speller = args.reading.get("speller")
    if speller is None and args.model in (None, "english") and args.grammar is None:
        speller = "spellings"
    conditions["exclude"] = excluded
    if speller is None or args.no_spelling:
        return Outcome([{"word": model.sample(args.count, args.seed, **conditions)}], model=model)
    table = maxent.spelled_sample(args.count, args.seed, model, speller, **conditions)
    return Outcome([table], model=model)


@COMMANDS.add(
    "match",
    o.WORDS.but(label="Templates"),
    o.WORD_FILE,
    Option(
        "count",
        "integer",
        "The matches for each word.",
        label="Matches for each",
        hint="",
        default=10,
        flags=("-n",),
        metavar="K",
    ),
    o.MODEL.but(unset="One that suits the words"),
    *o.SPELLED,
    Option(
        "lexicon",
        "lexicon",
        "The language's words, transcribed or spelled.",
        label="The language's words",
        hint="Transcribed or spelled. Without a list, it is English.",
    ),
    o.DRAW_SEED,
    Option(
        "within",
        "number",
        "How far from the template's penalty to go.",
        label="Greatest difference in penalty",
        hint="",
        default=1.0,
    ),
    Option(
        "keep",
        "text",
        "Keep a share of the segments, as 0.5 or 2/3, or the onset, rime, vowels, "
        "consonants, first-syllable or last-syllable.",
        label="Keep of each template",
        choices={"1/2": "Half its segments", "2/3": "Two thirds of its segments"}
        | {part: f"Its {part.replace('-', ' ')}" for part in _PARTS},
        metavar="SHARE|PART",
    ),
    Option(
        "neighbours",
        "text",
        "Have the template's number of neighbours, or so many.",
        hint="same, or a range such as 2:5. If empty, about as many as the template has.",
        choices={"same": "Just as many"},
        metavar="same|N:M",
    ),
    Option(
        "require",
        "text",
        'Must match, as "# S [+nasal]". Repeatable.',
        label="Required patterns",
        hint="One on each line, as in # S [+nasal]",
        repeated=True,
        metavar="PATTERN",
    ),
    Option(
        "forbid",
        "text",
        "Must not match. Repeatable.",
        label="Forbidden patterns",
        hint="",
        repeated=True,
        metavar="PATTERN",
    ),
    Option(
        "contrast",
        "text",
        "Give each match a minimal partner that violates this.",
        hint="A constraint, for minimal pairs.",
        metavar="CONSTRAINT",
    ),
    Option(
        "differ",
        "text",
        "Give each match a partner that differs in this feature of one segment.",
        label="Pairs differ in",
        hint="A feature, such as voice, for minimal pairs.",
        metavar="FEATURE",
    ),
    _EXCLUDE.but(
        help="Treat these words as real too, transcribed or spelled. Repeatable.",
        label="More words to avoid",
        hint="Transcribed or spelled.",
    ),
    o.COLUMN,
    o.WHERE,
    Option(
        "lexicon_column",
        "text",
        "The lexicon's column of words.",
        label="Column of the language's words",
        hint="",
        metavar="NAME",
    ),
    o.NO_STRESS,
    o.NO_TONE,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def match(args: Arguments) -> Outcome:
    """Make nonce words that match templates in shape, score and neighbourhood.

    old20 leaves out the word itself. Wuggy counts it, and so gives real words a lower figure.
    """
    if bool(args.words) == (args.file is not None):
        raise InputError("give the templates either as words, as in `match lemon`, or with `file`")
    neighbours = args.neighbours
    if neighbours not in (None, "same"):
        with blaming("neighbours"):
            neighbours = number_range(neighbours, int, 0, math.inf)
    lexicon = None if args.lexicon is None else training(args, "lexicon_column")[0]
    if (args.no_stress or args.no_tone) and (args.model is not None or lexicon is None):
        raise InputError("`no_stress` and `no_tone` are for a `lexicon` that has no `model`")
    words = typed_words(args) if args.words else fsa.read_lexicon(args.file, None, args.column)
    own = args.given("model") | ({} if lexicon is None else {"lexicon": lexicon})
    table = (args.ready or maxent).match(
        as_told(args, words),
        **own,
        neighbours=neighbours,
        exclude=[as_told(args, words) for path in args.exclude for words in _with_partners(path)],
        **args.given("count", "seed", "within", "keep", "require", "forbid"),
        **args.given("contrast", "differ"),
    )
    return Outcome([table])


def _with_partners(path: str) -> list[fsa.Lexicon]:
    """A list of words; and if it is an earlier result of pairs, their partners too."""
    words = fsa.read_lexicon(path, keep_columns=True)
    partners = [word for word in words.other_columns.get("partner", ()) if word]
    return [words, fsa.Lexicon(partners)]
