"""What textbooks print in a constraint, put into the notation."""

from __future__ import annotations

import re

from fsa.notation.parser import tokens
from fsa.segments import ipa
from fsa.segments.inventory import Inventory

_SYLLABLE, _WORD = "σ", "ω|(?:Pr)?Wd|[Ww]ord"
_DOMAINS = {_SYLLABLE: "syllable", _WORD: "word", "(?i:seg(ment)?)|": "segment"}
OPENING_EDGE = rf"(?:{_SYLLABLE}|{_WORD})\[(?![-+−])|\[_?(?:{_SYLLABLE}|{_WORD})"
"""A bracket that may be never closed."""
_SIGNS = str.maketrans("‐‑∗⁎＊“”\xa0", '--***"" ')
SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ", "abcdeffghijklmnoprstuvwyz")
"""For names alone, as some are letters of the IPA."""


def as_typed(text: str) -> str:
    """The keyboard's signs for a word processor's; and `Ident[±F]` as `Ident[F]`."""
    text = re.sub(r"(?<=\w)[–—](?=\w)", "-", text.translate(_SIGNS))
    return re.sub(r"(?i)((?:ident|agree)[\w-]*\s*\(?[\[(])±", r"\1", text)


def with_edges(text: str) -> tuple[str, bool]:
    """`*C]σ` as `*C {#,.}`, and so for a word's brackets; and whether a syllable's was there."""
    opened, lone = [], []
    for bracket in re.finditer(r"[\[\]]", text):
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            lone.append(bracket.start())
    label, has_syllable = f"({_SYLLABLE}|{_WORD})", False
    edges = re.finditer(rf"[\[\]]_?{label}|{label}\[", text)
    for edge in reversed(list(edges)):
        if any(edge.start() <= place < edge.end() for place in (*opened, *lone)):
            has_syllable |= _SYLLABLE in edge[0]
            sign = "{#,.}" if _SYLLABLE in edge[0] else "#"
            text = f"{text[: edge.start()]} {sign} {text[edge.end() :]}".strip()
    return text, has_syllable


def with_domain(text: str) -> str:
    """`[A & B]σ` as `A & B (domain=syllable)`."""
    if match := re.fullmatch(r"\[\s*((?:\*|[A-Z][A-Za-z]{2}).*&.+?)\s*\]_?(\w*)", text):
        for label, domain in _DOMAINS.items():
            if re.fullmatch(label, match[2]):
                return f"{match[1]} (domain={domain})"
    return text


def with_spaces(text: str, table: Inventory | None) -> str:
    """`*si` as `*s i`. What may be meant for a word, such as `*nas` or `*Voi`, is left."""
    for kind, token, start in reversed(list(tokens(text))):
        name = token.lstrip("*")
        letters = ipa.split_letters(name) if kind == "SEGMENT" else []
        own = [letter for letter in letters if letter not in ("C", "V", "#")]
        is_known = all(a in table.variants if table else not a.isupper() for a in own)
        is_word = len(own) > 2 or bool(re.fullmatch("[CV][a-z]{2}", name))
        is_word = is_word or (table is not None and name in table.variants)
        if letters[1:] and own and is_known and not is_word:
            end = start + len(token)
            text = text[: end - len(name)] + " ".join(letters) + text[end:]
    return text
