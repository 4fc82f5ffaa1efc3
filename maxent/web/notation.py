"""The key to the notation."""

KEYS = {
    "patterns": {
        "*t l": "a ban on t followed by l; put spaces between segments",
        "[+voice,-son]": "a natural class",
        "[^+nasal]": "any segment outside a class",
        "{p,t,k}": "any one of these",
        "#": "the edge of the word",
        "[]": "any segment or edge",
        "(a | i n)": "either",
        "a*  a+  a?": "any number; at least one; at most one",
        "(tier=[+syllabic])": "after a constraint, hides every other segment from it",
    },
}
