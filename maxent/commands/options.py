"""The options that several commands share. inputs.py reads what they name."""

from __future__ import annotations

from maxent.commands.declaration import Option

# Outputs, with the endings that their names may have

PICTURE_FILES = {"svg": "SVG", "pdf": "PDF", "png": "PNG"}
DIAGRAM_FILES = PICTURE_FILES | {"dot": "Graphviz source"}


def table_file(name: str, help: str) -> Option:
    """A further table to write."""
    endings = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV", "json": "JSON"}
    return Option(name, "output", help, choices=endings, strict=False)


OUTPUT = Option(
    "output",
    "output",
    "Write here and not to standard output.",
    flags=("--output", "-o"),
    on_page=False,
)
FORMAT = Option(
    "format",
    "choice",
    "By default: aligned on a terminal, else TSV, or as the output's name ends.",
    choices={"tsv": "TSV", "csv": "CSV", "json": "JSON"},
    on_page=False,
)
TABLE_OUTPUT = OUTPUT, FORMAT
SUMMARY_FORMAT = FORMAT.but(help="tsv and csv give the weights alone.")
MODEL_OUTPUT = OUTPUT.but(help="The model file to write.", required=True)
REPORT = Option(
    "report",
    "output",
    "Also write one HTML page with plots.",
    choices={"html": "HTML"},
    strict=False,
)
PREDICTIONS = table_file("predictions", "Write observed beside predicted.")
TYPESET = Option(
    "typeset",
    "output",
    "Write the tableaux as .html or .tex.",
    label="Typeset tableaux",
    choices={"html": "HTML", "tex": "LaTeX"},
)
OTSOFT = Option(
    "otsoft",
    "output",
    "Write the tableaux for OTSoft.",
    label="File for OTSoft",
    choices={"txt": "Text"},
    strict=False,
)
PRAAT = Option(
    "praat",
    "output",
    "Write the grammar as a Praat OTGrammar.",
    label="File for Praat",
    choices={"OTGrammar": "OTGrammar"},
    strict=False,
)

# Models

MODEL = Option(
    "model",
    "model",
    "A model file, or a shipped model: english, divisions or edges.",
    hint="Those that you make under Learn are listed too.",
    choices={"english": "English", "edges": "English word edges"},
    unset="English",
    flags=("--model", "-m"),
)
ANY_MODEL = MODEL.but(
    help="A model file, or a shipped model: english, divisions, edges or spellings.",
    positional=True,
    metavar="[MODEL]",
    choices={**MODEL.choices, "divisions": "English divisions", "spellings": "English spellings"},
)
LANGUAGE = Option(
    "language",
    "text",
    "A ready language, as in de, deu or German; `phonofsa languages` lists them.",
    hint="Its first use fetches its words, and takes a minute.",
    flags=("--language", "-l"),
    metavar="CODE",
)
SPELLER = Option(
    "speller",
    "model",
    "A speller, to read words that are spelled. English needs none.",
    hint="For words that are spelled.",
    choices={"spellings": "English"},
    unset="The language's",
)
SPELLED = LANGUAGE, SPELLER
"""What lets a command take spellings."""
GRAMMAR = Option(
    "grammar",
    "file",
    "A text grammar, ours or UCLA's, in place of a model.",
    label="Text grammar",
)
FEATURES = Option(
    "features",
    "file",
    "A feature table, or arpabet, arpabet-stress or arpabet-binary.",
    hint="Your own table. A list of IPA words needs none.",
    choices={
        "arpabet": "ARPAbet",
        "arpabet-stress": "ARPAbet with stress",
        "arpabet-binary": "ARPAbet with no zeros",
    },
    rows=3,
    aliases=("inventory",),
)
PROJECTIONS = Option("projections", "file", "The definitions of tiers.", aliases=("tiers",))
TEXT_GRAMMAR = GRAMMAR, FEATURES.but(hint="Those of the text grammar."), PROJECTIONS
MAX_LENGTH = Option(
    "max_length",
    "integer",
    "Normalise over the strings of 1 to L segments.",
    label="Greatest length, L",
    metavar="L",
)

# Words

WORDS = Option(
    "words",
    "words",
    'As in "B L IH1 K".',
    hint="One on each line: IPA, ARPAbet, or English spelling.",
    rows=7,
    positional=True,
    metavar="[WORD]...",
)
# The page has one field for these two.
WORD_FILE = Option("file", "lexicon", "A word list; - is standard input.", label="Upload a file…")
LEXICON = Option(
    "lexicon",
    "lexicon",
    "A word list, or cmudict.",
    label="Word list",
    hint="IPA or ARPAbet, as text or a workbook.",
    required=True,
    rows=9,
    positional=True,
    metavar="LEXICON",
)
COLUMN = Option(
    "column",
    "text",
    "The column of words, by name or number.",
    hint="Of the words in a table: a name or number.",
    metavar="NAME",
)
WHERE = Option(
    "where",
    "text",
    "Read only these rows of the word list.",
    label="Only the rows where",
    hint="A column and its value, as in Language=Maori",
    metavar="COLUMN=VALUE",
)
KEEP_COLUMNS = Option(
    "keep_columns",
    "switch",
    "Copy the file's other columns beside the results.",
    label="Keep the file's other columns",
)
VARIANTS = Option(
    "variants",
    "switch",
    "Give each variant of a word, as in /a/, /b/, a row.",
    label="Use every variant",
    hint="As in /a/, /b/.",
    aliases=("with_variants",),
)
NO_STRESS = Option(
    "no_stress",
    "switch",
    "Leave out the words' stress.",
    label="Leave out stress",
    aliases=("without_stress",),
)
NO_TONE = Option(
    "no_tone",
    "switch",
    "Leave out the words' tones.",
    label="Leave out tone",
    aliases=("without_tone",),
)
READING = (
    Option(
        "written",
        "choice",
        "ipa, arpabet, xsampa, disc, lexique, spelling or symbols.",
        label="Written in",
        hint="",
        choices={
            "ipa": "IPA",
            "arpabet": "ARPAbet",
            "xsampa": "X-SAMPA",
            "lexique": "Lexique's code",
            "disc": "CELEX's DISC",
            "spelling": "Spelling",
            "symbols": "Symbols of its own",
        },
        strict=False,
        unset="As it seems",
        metavar="NAME",
    ),
    Option(
        "profile",
        "file",
        "An orthography profile: Grapheme and IPA.",
        hint="A table of Grapheme and IPA.",
    ),
    Option(
        "read",
        "names",
        "A row for the profile; repeatable.",
        hint="Signs and their IPA, as in ng=ŋ, y=j",
        metavar="SIGN=IPA",
    ),
)
"""How words are written. Every command that reads words has these."""
TRAINING = NO_STRESS, NO_TONE, COLUMN, WHERE, *READING
"""How a lexicon is read for a fit."""

# Fitting

WEIGHTING = Option(
    "weighting",
    "choice",
    "Count a word once, by its frequency, or by ln(1 + that). auto uses whole counts.",
    label="Count each word",
    hint="",
    default="auto",
    choices={
        "auto": "By its count, if the list has counts",
        "type": "Once",
        "token": "By its frequency",
        "log": "By ln(1 + its frequency)",
    },
)
SYLLABLES = Option("syllables", "switch", "Tell onsets from codas.")
ALLOPHONES = Option("rules", "file", "Allophone rules to apply to the words.")
ALLENS_RULES = ALLOPHONES.but(help="Allophone rules in place of Allen's.")
EDGE_CONSTRAINTS = Option("constraints", "file", "Edge constraints in place of Allen's.")
SIGMA = Option(
    "sigma", "number", "The prior's standard deviation.", label="The prior's deviation, σ", hint=""
)
NEGATIVE = Option("negative", "switch", "Allow weights below 0.")
SEED = Option("seed", "integer", "The random seed.", hint="", default=0, least=0, metavar="S")
DRAW_SEED = Option(
    "seed",
    "integer",
    "Makes the draw repeatable.",
    hint="The same seed gives the same words.",
    metavar="S",
)

# Tableaux

TABLEAUX = Option(
    "tableaux",
    "file",
    "OTSoft, maxent.ot, hgR, Praat or xlsx tableaux.",
    hint="Paste from a spreadsheet: input, candidate, frequency, and then the constraints.",
    required=True,
    rows=10,
    positional=True,
)
NEVER = Option(
    "never",
    "text",
    "GEN does not make this, as in Dep or *CC.",
    label="What GEN never makes",
    hint="One on each line, as in Dep or *CC",
    repeated=True,
    metavar="EDIT",
)
COUNTING = (
    Option(
        "constraints",
        "file",
        "A grammar that counts the violations.",
        label="Constraints to count",
        hint="One on each line, as in NoCoda, Max or *[+voice] #.",
        rows=2,
    ),
    FEATURES,
    PROJECTIONS,
    NEVER,
    Option(
        "candidates",
        "choice",
        "Compare only the listed outputs, or all of GEN's.",
        hint="",
        default="auto",
        choices={"auto": "As suits the data", "listed": "Those listed", "gen": "All of GEN's"},
    ),
    *READING,
)
FREQUENCIES = Option("frequencies", "file", "Responses apart: a table or a PairDistribution.")
CONSTRAINT_COLUMNS = (
    Option(
        "keep_columns",
        "names",
        "This is a constraint.",
        label="Columns that are constraints",
        hint="",
        flags=("--keep-column",),
    ),
    Option(
        "ignore_columns",
        "names",
        "This is no constraint.",
        label="Columns that are not",
        hint="",
        flags=("--ignore-column",),
    ),
)
PRIOR = (
    Option("mu", "number", "The prior's mean (else 0).", label="The prior's mean, μ", hint=""),
    SIGMA.but(help="Its σ (else 223.6); inf is no prior.", hint="inf is no prior."),
    Option("bias", "file", "μ and σ for each constraint."),
    Option(
        "bias_spread",
        "choice",
        "The bias file's third column.",
        choices={"sigma": "σ", "variance": "σ²", "grammar-tool": "As in the MaxEnt Grammar Tool"},
        unset="As it is headed",
        aliases=("spread",),
    ),
    NEGATIVE,
)
TESTS = (
    Option(
        "drop",
        "text",
        "Test the grammar without these.",
        label="Constraints to test together",
        repeated=True,
        metavar="NAME",
    ),
    Option("test_each", "switch", "Test it without each in turn.", label="Test each constraint"),
    Option(
        "bootstrap",
        "integer",
        "Intervals from N resamples.",
        label="Resamples",
        hint="For intervals; try 1000.",
    ),
    Option(
        "cross_validate",
        "text",
        "Compare these priors on held-out data.",
        label="Values of σ to cross-validate",
        hint="With commas between.",
        metavar="σ,σ,...",
    ),
    Option("folds", "integer", "The folds of cross-validation.", default=5, metavar="K"),
)
"""The tests of weights that were fitted to candidates."""
