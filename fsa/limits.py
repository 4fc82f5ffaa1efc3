"""Limits of size, set well above real use, so that a mistake is refused and not waited for."""

from fsa.errors import LimitError

WORD_LENGTH = 1_000
SEGMENTS = 3_000
SEGMENT_CHARACTERS = 32
GRAPHEMES = 20_000
GRAPHEME_CHARACTERS = 200
LETTERS = 30_000
SPELLING_PAIRS = 50_000
SPELLING_LENGTH = 200
READINGS = 1_000
FEATURES = 500
LINE_CHARACTERS = 1_000_000
PIPED_BYTES = 1 << 31
PATTERN_CHARACTERS = 5_000
PATTERN_NESTING = 30
PATTERN_LINKS = 50_000
CONSTRAINT_STATES = 5_000
STATES = 200_000
ARCS = 16_000_000
NGRAM_ARCS = 60_000_000
NATURAL_CLASSES = 10_000
CONSTRAINTS = 5_000
PARAMETERS = 400_000
MATCHES = 1_000
COUNT = 10**12  # beside a larger one, a count of 1 is lost in a fit's rounding
MAPPING_SEGMENTS = 400
MAPPING_CONSTRAINTS = 200
MAPPING_STATES = 500
RANKED_STATES = 20_000
MAPPING_CELLS = 40_000_000
RULES = 1_000
RULE_CASES = 2_000
CONTENDERS = 20_000
SAMPLES = 10_000_000
TYPOLOGY_STEPS = 3_000_000
WEIGHTINGS = 200_000
MAPPINGS = 5_000
PARSE_CHOICES = 20_000
CROSSED_EFFECTS = 10_000_000
NOISY_RIVALS = 200_000
NOISY_MOVES = 300_000
DRAWN_STATES = 40
DRAWN_ARCS = 300
SHEET_ROWS = 1 << 20
UPLOAD_BYTES = 1 << 26
RUNNING_JOBS = 8
MODEL_BYTES = 1 << 30


def check(size: float, limit: int, what: str, cure: str) -> None:
    """Refuse if `size` is past `limit`. `what` is plural, as in "segments in the table"."""
    if size > limit:
        raise LimitError(f"too many {what}: {size:,.0f}, and the limit is {limit:,}; {cure}")


def too_large(what: str) -> str:
    """What to say of a number past `COUNT`. `what` is singular, as in "frequency"."""
    return (
        f"a {what} here is over {COUNT:,}, which is too large to fit; correct it, or divide its "
        "column by a power of ten"
    )
