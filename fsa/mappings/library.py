"""The standard constraints, by their names; and a textbook's other ways of writing a constraint.

`data/constraints.tsv` defines each in the notation. A name is spelled out when a grammar is read,
so a saved model does not depend on that file.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from fsa.errors import InputError, quote, suggestion
from fsa.files import shipped
from fsa.mappings import shorthand
from fsa.mappings.conjunction import conjuncts
from fsa.mappings.faithfulness import FORMS, family
from fsa.mappings.gen import Gen
from fsa.mappings.gradient import BRACKETS
from fsa.mappings.structure import BUILT, FOOT_MARKS, Structure, names_position
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import named_segments, tokens
from fsa.segments import affricates
from fsa.segments.inventory import ABBREVIATIONS, Inventory

ANY_FEATURE = "[F]"
# The keys of constraints that nothing of GEN's violates.
_OBEYED = "nuc", "nucleus", "peak", "*cunsyll", "grwdprwd", "lxpr", "culminativity", "rooting"
_POSITIONAL = "Ident-Root", "Ident-Affix", "Ident-Onset"
_NAMED = re.compile(r"(\S[^:=]*?)\s*(?:[:=]\s+|(?<!\*.)[:=])(\S.*)")


class Standard(NamedTuple):
    """A row of the library. In one whose name ends in `ANY_FEATURE`, F is a feature's name."""

    name: str
    notation: str
    family: str
    spellings: str
    violated_by: str
    source: str

    def of_feature(self, feature: str) -> Standard:
        """The constraint that has a feature in the place of F."""
        name, notation = (re.sub(r"F(?=\])", lambda _: feature, text) for text in self[:2])
        return self._replace(name=name, notation=notation)


@cache
def standards() -> list[Standard]:
    """The library's rows."""
    text = unicodedata.normalize("NFC", shipped("constraints.tsv").read_text(encoding="utf-8"))
    return [Standard(*line.split("\t")) for line in text.splitlines()[1:]]


def resolved(
    given: Constraint | str,
    tiers: Sequence[Tier] = (),
    table: Inventory | None = None,
    defined: Mapping[str, Constraint] | None = None,
) -> Constraint:
    """A constraint in the notation, named as the user wrote it if that was otherwise.

    Args:
        given: The notation, a standard name, `Name: constraint`, or a conjunction of those.
        tiers: The tiers that it may name.
        table: The segments, whose names come before the library's.
        defined: The user's own constraints, by their names.
    """
    if not isinstance(given, str):
        return Constraint.of(given)
    text = shorthand.as_typed(unicodedata.normalize("NFC", given)).strip()
    name, text = name_and_text(text)
    text = text if table else affricates.tied(text)  # as the inputs are read
    if name and _standard(name, table) and re.fullmatch(r"[A-Za-z]+( [A-Za-z,'-]{2,})+\.?", text):
        raise InputError(
            f"a definition is in the notation; {name} is a standard constraint, so write its name "
            "alone, and put the words on a line that starts with #"
        )
    parts, domain = conjuncts(shorthand.with_domain(text))
    found = [_one(part, tiers, table, defined or {}) for part in parts]
    constraint = _conjoined(found, domain) if parts[1:] else found[0]
    if name:  # one's own NoCoda is about syllables too
        usual = _standard(name, table)
        return replace(constraint, name=name, family=constraint.family or _building(usual))
    is_as_written = text.lstrip("*") == constraint.notation.lstrip("*") or not constraint.name
    return replace(constraint, name="" if is_as_written else text)


def name_and_text(text: str) -> tuple[str, str]:
    """The two halves of `Name: constraint`; or nothing and the whole."""
    if (match := _NAMED.fullmatch(text)) and _key(text) not in {*_by_key(), *_OBEYED}:
        name, rest = match.groups()
        is_word = re.fullmatch(r"[A-Z][\w-]{2,}", name)
        is_whole = name.count("(") == name.count(")") and name.count("{") == name.count("}")
        if is_whole and (
            is_word or rest[0] == "*" or re.match(r"[A-Z][a-z]{2}", rest) or family(rest)
        ):
            return name, rest
    return "", text


def settled(
    constraints: Sequence[Constraint], table: Inventory | None, structure: Structure
) -> tuple[Constraint, ...]:
    """The constraints, with Parse about segments (Prince and Smolensky 1993) if none has feet."""
    usual = _by_key()["parse"].notation
    is_parse = [_key(c.name) == "parse" and c.text == usual for c in constraints]
    others = (c for c, parse in zip(constraints, is_parse, strict=True) if not parse)
    if not any(is_parse) or gen_for(list(others), (), table, structure).structure == "feet":
        return tuple(constraints)
    pairs = zip(constraints, is_parse, strict=True)
    return tuple(Constraint("Max", name=c.name) if parse else c for c, parse in pairs)


def gen_for(
    constraints: Sequence[Constraint],
    never: Sequence[Constraint] = (),
    table: Inventory | None = None,
    structure: Structure = "",
    all_edits: bool = False,
) -> Gen:
    """The GEN that makes the edits which some constraints count, and builds what they name."""
    if structure not in BUILT:
        raise InputError(f"`structure` is syllables or feet, and not {quote(structure)}")
    written = [c for c in constraints if c.acceptor is None]
    needs = {structure, *(_needs(c, table) for c in (*written, *never))}
    structure = "feet" if "feet" in needs else "syllables" if "syllables" in needs else ""
    families = {family(part) for c in written for part in conjuncts(c.text)[0]}
    counted = tuple(c for c in written if family(c.text) in FORMS)
    if any(re.match(r"(?i)ident(-?io)?\s*[\[(]", c.text) for c in counted):
        # These guard a position against the changes that the grammar is about. To make every
        # change for their sake would leave most changes free everywhere else.
        counted = tuple(c for c in counted if not is_standard(c, *_POSITIONAL))
    return Gen(counted, all_edits, structure, "linearity" in families, "uniformity" in families)


def is_standard(constraint: Constraint, *names: str) -> bool:
    """Whether a constraint is one of some in the library, whatever it is called."""
    return any(constraint.text == _by_key()[_key(name)].notation for name in names)


def redefines(name: str, constraint: Constraint, table: Inventory | None) -> bool:
    """Whether a constraint has a standard name, but not that one's notation."""
    usual = _standard(name, table)
    return usual is not None and Constraint.of(usual.notation).text != constraint.text


def _needs(constraint: Constraint, table: Inventory | None) -> str:
    """The structure that a constraint is about."""
    parts, domain = conjuncts(constraint.text)
    marks = set(FOOT_MARKS) - set(table.segments if table else ())
    if constraint.family == "feet" or any(
        family(part) in BRACKETS or not marks.isdisjoint(named_segments(part)) for part in parts
    ):
        return "feet"
    names_one = domain == "syllable" or names_position(constraint.notation, table)
    return "syllables" if names_one or constraint.family == "syllables" else ""


def _building(row: Standard | None) -> str:
    """A standard constraint's family, if that is a structure for GEN to build."""
    return row.family if row and row.family in BUILT else ""


def _one(
    text: str, tiers: Sequence[Tier], table: Inventory | None, defined: Mapping[str, Constraint]
) -> Constraint:
    """A constraint that is no conjunction. It has a name if it was not given in the notation."""
    if text in defined:
        return defined[text]
    edged, has_syllable = shorthand.with_edges(text)
    if edged != text:
        found = _one(edged, tiers, table, defined)
        return replace(found, name=text, family="syllables" if has_syllable else found.family)
    given = Constraint.of(text, tiers)
    head, slash, context = (part.strip() for part in given.text.partition("/"))
    if "_" not in context and not family(head):  # as in the segment P/onset
        head, slash, context = given.text, "", ""
    found = _spelled_out(head, table)
    if slash and not family(found.text):
        found = replace(found, text=_in_context(found.text, context), name=text)
    elif slash and "/" in found.text:
        raise InputError(f"{head} has a context of its own; write the whole of it in the notation")
    elif slash:
        found = replace(found, text=f"{found.text} / {context}" if found.name else given.text)
    if not family(found.text) and any(t.strip("_") == "" for _, t, _ in tokens(found.text)):
        raise InputError(
            "a _ stands only in a context, as in *[+voice] / _ #; take it out, or write "
            '"_" for a boundary of that name'
        )
    return found if given.tier == Tier() else replace(found, tier=given.tier)


def _spelled_out(text: str, table: Inventory | None) -> Constraint:
    """The notation for a name, or for a text that is notation already."""
    narrowed = re.fullmatch(r"(?i)((?:agree|ocp)\s*[\[(]\w+[\])])\s*(\[.+\]|\(.+\))", text)
    if narrowed:
        return Constraint(_within(narrowed[1], narrowed[2]), name=text)
    if row := _standard(text, table):
        return replace(Constraint.of(row.notation), name=text, family=_building(row))
    if family(text):
        return Constraint(text)
    if short := re.fullmatch(r"((?i:max|dep))(?i:-io)?-(?![A-Z][A-Za-z]{2})(\S+)", text):
        return Constraint(f"{short[1]}({short[2]})", name=text)
    if _key(text) in _OBEYED:
        raise InputError(
            f"GEN never violates {text}: it parses every segment, and gives each syllable a vowel "
            "and each word with feet a main stress; leave it out"
        )
    starred = text if text.startswith("*") else f"*{text}"
    word = re.match(r"\*?([A-Z][A-Za-z-]{2,})", text)
    if (spaced := shorthand.with_spaces(starred, table)) != starred and not (
        word and text != starred
    ):
        return Constraint(spaced, name=text)
    is_segment = word and table and (word[1] in table.variants or re.fullmatch("[A-Z]{3}", word[1]))
    if word and not is_segment and not re.fullmatch("[CV]+", word[1]):
        raise InputError(f"no standard constraint is named {quote(text)}; {_instead(text)}")
    return Constraint(starred)


def _instead(name: str) -> str:
    """What to write for a name that the library lacks."""
    if re.match("(?i)faith", name):
        return "name each kind of faithfulness, as in Max, Dep, Ident"
    if _key(name) in ("agree", "ocp"):
        return f"name its feature, as in {name}[voice]"
    if re.search("<<|≪", name):
        return "put the higher constraint first, as in A >> B"
    if ";" in name:
        return "put commas between constraints of one rank, and each ranking on its own line"
    if re.search(r"\s(#|//|%)\s*\w", name):
        return "put a comment on a line of its own, after a #"
    kind = re.match("(?i)max|dep|ident", name)
    example = f"{kind[0].title()} / # _" if kind else "*C #"
    return (
        f"define it, as in {name}: {example}, or see those that `standard_constraints` lists; "
        f"{suggestion(name, [row.name for row in standards()])}"
    )


def _within(name: str, members: str) -> str:
    """`Agree[F]` or `OCP[F]` for two neighbours of a class."""
    kind, feature = re.findall(r"\w+", name)
    values = re.fullmatch(r"\(?(?:\[([^\[\]^]+)\]|([CV]))\)?", members)
    if values is None:
        raise InputError(f"{name} takes a class by its features, or a tier: {name} (tier={{p,t}})")
    notation = _by_key()[_key(kind + ANY_FEATURE)].of_feature(feature).notation
    return notation.replace("[", f"[{values[1] or values[2]},")


def _in_context(text: str, context: str) -> str:
    """`*X / A _ B` as the pattern `*A X B`."""
    sides = re.split(r'(?<!")_+(?!")', context)
    if len(sides) != 2:
        raise InputError(f"the context {quote(context)} needs one _, as in *[+voice] / _ #")
    target = f"({text[1:]})" if "|" in text else text[1:]
    return "*" + " ".join(filter(None, (sides[0].strip(), target, sides[1].strip())))


def _conjoined(parts: list[Constraint], domain: str) -> Constraint:
    if any(len(conjuncts(part.text)[0]) > 1 for part in parts):
        raise InputError("a conjunction is of simple constraints; write all of them, as A & B & C")
    texts = (p.text if p.tier == Tier() else f"{p.text} (tier={p.tier.criteria})" for p in parts)
    text = " & ".join(texts) + ("" if domain == "segment" else f" (domain={domain})")
    families = {part.family for part in parts}
    building = next((name for name in ("feet", "syllables") if name in families), "")
    return Constraint(text, name=text, family=building)


def _standard(text: str, table: Inventory | None) -> Standard | None:
    """The library's constraint of this name, in any of the usual spellings."""
    if table is not None and all(name in table.variants for name in text.lstrip("*").split()):
        return None  # in ARPAbet, *N T is about those two segments
    rows = _by_key()
    row = rows.get(_key(text))
    if family(text):  # Max(v) is not Max-V, but Ident(ObsVce) names no feature
        return row if row and "Obs" in row.name else None
    if row and not row.name.endswith(ANY_FEATURE):
        is_other_case = re.match(r"(?i)(max|dep)(-io)?-?[cv]$", text) and text[-1].islower()
        return None if is_other_case else row
    match = re.fullmatch(r"(.+?)[\[(](\w+)[\])](.*)|(.+)[- ](\w+)()", text)
    if match is None:
        return None
    head, feature, tail = (part for part in match.groups() if part is not None)
    feature = feature.translate(shorthand.SMALL_CAPITALS)
    row = rows.get(_key(head + ABBREVIATIONS.get(feature.lower(), feature) + tail))
    if row and not row.name.endswith(ANY_FEATURE):
        return row
    row = rows.get(_key(head + tail + ANY_FEATURE))
    return row.of_feature(feature) if row else None


def _key(name: str) -> str:
    """What all the spellings of a name have in common."""
    name = name.translate(shorthand.SMALL_CAPITALS)
    if name.startswith("*"):  # in *NC or *VTV, small letters would be segments
        is_word = re.fullmatch(r"\*[A-Za-z][\w()#^-]{3,}|\*[A-Z][a-z]{2}|\*V\w+ N", name)
        return re.sub(r"[-_()^ ]", "", name).lower() if is_word else name
    plain = re.sub(r"(?<=\w)[-_ ]?IO(?![a-zA-Z])", "", name)
    return re.sub(r"[-−_^=≈()\[\] ]", "", plain).lower()


@cache
def _by_key() -> dict[str, Standard]:
    return {_key(name): row for row in standards() for name in _names(row)}


def _names(row: Standard) -> Iterable[str]:
    return row.name, *filter(None, row.spellings.split("; "))
