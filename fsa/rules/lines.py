"""Parses a text of rules, line by line. A line is a rule, a definition, a comment or an error."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fsa import limits
from fsa.errors import InputError, located, notify, quote
from fsa.rules.checks import check_classes, environments, paired
from fsa.rules.options import blanked, split_options, with_options
from fsa.rules.rule import OrderedRule, Term
from fsa.rules.sounds import Sounds
from fsa.rules.terms import WORD, TermParser

ARROW = re.compile(r"(?:-+|[=–—−])?>|[→⟶⇒⟹➔➜➝➞⇨⭢]")
# Word's AutoCorrect makes --> an arrow of Wingdings, and its Symbol font has codes of its own.
_WORD_SIGNS = str.maketrans(
    "\uf0e0\uf0e8\uf0ae\uf0de\uf0c6\uf061\uf062\uf067\uf073\uf0b7",
    "→→→→∅αβγσ•",
    "\u200b\u200e\ufe0e\ufe0f\ufeff",  # these only steer the drawing
)
_COMMENT = re.compile(r"%|(?<!\S)//(?!\S)|^\s*#+(?=\s|$)")
_REMARK = re.compile(r"(?:(?<=[^_\s])(?:\s{2,}|\t)|(?<=#)\s+)#\s(?=[^_]*$)")
_BULLET = re.compile(r"\s*[•◦▪·]\s")
_NUMBER = re.compile(r"\s*(?:\(\d+[a-z]?\)|(?:\d+[a-z]?|[a-z]|[ivx]{2,4})[.)])\s")
_NAME = re.compile(r"\s*([^\[\]{}/_#:\t]+)[:\t]")
_SPACED_NAME = re.compile(r"\s*([A-Z][a-z]{2}[\w\s'’-]*?)  ")
_NAME_AFTER = re.compile(r"\s\(([A-Z][a-z]{4}[^()_]*)\)\s*$")
_NAMELIKE = re.compile(r"[^\W\d]{3}|^\d+$|^(?![CV]+\d*$)[A-Z][A-Za-z\d.]+$|^[A-Z]\w \w")
_SLASHED = re.compile(r"/([^/_\s](?:[^/_]*[^/_\s])?)/")
_SEGMENTS = re.compile(r"\s*(?:segments|inventory)\s*[:=](.*)", re.IGNORECASE)
_DEFINITION = re.compile(r"\s*([A-Z][A-Za-z]*)\s*=(?!>)")


@dataclass(frozen=True)
class RuleText:
    """What a text says.

    Attributes:
        sounds: The segments, with any that the text lists.
        rules: The rules, in order.
        runs: Each run of letters that a rule takes for several segments, with its line.
    """

    sounds: Sounds
    rules: tuple[OrderedRule, ...]
    runs: dict[str, int]


def parse_rules(lines: Iterable[str], sounds: Sounds, source: str | None = None) -> RuleText:
    """The rules of some lines, which are refused at the first that cannot be understood."""
    rules, defined, runs = list[OrderedRule](), dict[str, Term](), dict[str, int]()
    heading = "", 0  # a name on a line of its own, and that line
    for number, typed in enumerate(lines, 1):
        place = ", ".join(filter(None, [source, f"line {number}"]))
        with located(source or "the rules", number):
            if not (line := _uncommented(typed, place)).strip():
                continue
            if listed := _SEGMENTS.match(line):
                if rules or defined:
                    raise InputError("the segments come first; move this line up")
                sounds = _with_listed(sounds, listed[1])
            elif re.search(">>|≫", line):
                raise InputError("this is a ranking, and no rule; give the file with `grammar`")
            elif ARROW.search(line):
                rule, own = _rule(line, heading[0], sounds, defined, place)
                rules.append(replace(rule, line=number))
                runs, heading = dict.fromkeys(own, number) | runs, ("", 0)
                limits.check(len(rules), limits.RULES, "rules", "split them into strata")
            elif definition := _DEFINITION.match(line):
                if definition[1] in defined:
                    raise InputError(f"{definition[1]} is defined twice; rename one")
                parser = TermParser(line, sounds, defined)
                defined[definition[1]] = term = parser.parse(definition.end(), len(line))
                check_classes(parser, [term])
                size = sum(1 for _ in term.walk())
                limits.check(size, limits.PATTERN_CHARACTERS, "parts in a class", "simplify it")
                runs = dict.fromkeys(parser.runs, number) | runs
            elif line.rstrip().endswith(":") and not heading[0]:
                heading = line.rstrip()[:-1], number
            else:
                raise InputError(
                    f"{quote(_composed(line))} has no arrow; write a rule such as t → d / V _ V "
                    "on one line, or start a comment with %"
                )
    if heading[0]:
        cause = "no rule follows this name; write one, or start a comment with %"
        raise InputError(cause, source or "the rules", heading[1])
    if not rules:
        raise InputError("there are no rules; write one on each line, as in t → d / V _ V", source)
    features = {name for rule in rules for term in rule.terms() for name in term.features}
    is_two_way = not sounds.table and "back" in features and "front" not in features
    return RuleText(replace(sounds, central_is_back=is_two_way), tuple(rules), runs)


def has_rules(lines: Iterable[str]) -> bool:
    """Whether a text has an arrow, outside its comments, its markedness and its rankings."""
    named = r"\s*\{?(\*|[A-Z][A-Za-z-]{2})"  # a constraint, as on both sides of NoCoda > Max
    others = rf"^\s*[#*].*|^.*>>.*|^{named}[^:/]*(?<![-=])>{named}.*|%.*|Ident\S*|\(.*?\)"
    return any(ARROW.search(re.sub(others, "", line).translate(_WORD_SIGNS)) for line in lines)


def _composed(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _uncommented(typed: str, place: str) -> str:
    """The line in NFD, without its comment and the characters that only steer its drawing."""
    limits.check(len(typed), limits.PATTERN_CHARACTERS, "characters in the line", "split the rule")
    line = unicodedata.normalize("NFD", typed.translate(_WORD_SIGNS))
    if comment := _COMMENT.search(line):
        line, said = line[: comment.start()], line[comment.end() :]
        if "#" in comment[0] and ARROW.search(said):
            notify(f"{place}: this is taken for a comment, as it starts with #; % says so plainly")
        if ARROW.search(line) and "/" not in line and re.search(r"(?<!\w)_|_(?!\w\w)", said):
            raise InputError(f"{comment[0]} starts a comment; put / before a context")
    if line.startswith("{\\rtf"):
        raise InputError("this is rich text; save it as plain text, in UTF-8")
    if line.lstrip()[:1] == "#" and not ARROW.search(line):
        return ""
    remark = _REMARK.search(line)
    return line[: remark.start()] if remark and WORD.search(line, remark.end()) else line


def _with_listed(sounds: Sounds, text: str) -> Sounds:
    if sounds.table:
        raise InputError("the feature table lists the segments; remove this line, or `features`")
    names = re.findall(r"[^\s,;/{}\[\]]+", unicodedata.normalize("NFC", text))
    sounds = Sounds(None, tuple(dict.fromkeys([*sounds.listed, *names])))
    for name in names:
        sounds.own_name(name)
    return sounds


def _without_name(line: str) -> tuple[str, str]:
    name = ""
    if bullet := _BULLET.match(line):
        line = blanked(line, bullet)
    if re.match(r"\s*[-–]\s", line) and not ARROW.match(line.lstrip()[1:].lstrip()):
        raise InputError("this - could be a bullet or a boundary; remove it, or write +")
    if number := _NUMBER.match(line):
        name, line = number[0], blanked(line, number)
    named, arrow = _NAME.match(line) or _SPACED_NAME.match(line), ARROW.search(line)
    # The colon of a: → a is a length mark.
    has_target = named and arrow and line[named.end() : arrow.start()].strip()
    if named and has_target and _NAMELIKE.search(named[1].strip()):
        name, line = f"{name} {named[1]}", blanked(line, named)
    if named := _NAME_AFTER.search(line):
        name, line = f"{name} {named[1]}", blanked(line, named)
    return name, line


def _rule(
    typed: str, heading: str, sounds: Sounds, defined: dict[str, Term], place: str
) -> tuple[OrderedRule, list[str]]:
    """A line's rule, and its runs of letters."""
    (heading, above), (line, options) = split_options(heading), split_options(typed)
    name, line = _without_name(line)
    name, text = _composed(f"{heading} {name}"), _composed(line)
    line = _SLASHED.sub(r" \1 ", line)
    parser = TermParser(line, sounds, defined)
    parser.shown = typed
    arrow, *others = ARROW.finditer(line)
    if angled := re.search("[<⟨]", line):
        parser.fail("write one rule for each way to read angled brackets", angled.start())
    if others:
        parser.fail("this is a second arrow; write one rule on each line", others[0].start())
    slash = line.find("/", arrow.end()) % (len(line) + 1)

    parser.numbers_are_indices = True
    target = parser.parse(0, arrow.start())
    parser.is_in_result = True
    result = parser.parse(arrow.end(), slash)
    parser.is_in_result = False
    indices = [term.index for part in (target, result) for term in part.walk()]
    parser.numbers_are_indices = any(map(str.isdigit, indices))
    context = parser.parse(slash + 1, len(line)) if line[slash:] else Term("focus")
    if len(parser.counted) > 1:
        parser.fail(
            "these numbers could be counts or indices; write C C0 for one or more, Cᵢ twice for "
            "one consonant twice, or C for any",
            parser.counted[1],
        )
    changes, contexts = paired(parser, target, result, context), environments(parser, context)
    check_classes(parser, [target, context])
    if any(term.kind == "segment" and term.text == "ø" for term in (target, result)):
        notify(f"{place}: ø is read as a vowel; write ∅ or 0 for nothing")
    rule = OrderedRule(name or text, changes, contexts)
    return with_options(rule, above | options, place), parser.runs
