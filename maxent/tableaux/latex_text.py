"""A user's text as LaTeX that prints it, in any engine.

The source keeps its Unicode. For each character beyond ASCII the document declares a way to draw
it, mostly with the package tipa, which is used where the engine or the font cannot.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from fsa.files import shipped
from fsa.segments.ipa import TONE_LETTERS

_ASCII = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"\UseTextSymbol{T1}{\textquotedbl}",
}
_LIGATURES = ("--", ",,", "<<", ">>")
_IN_EVERY_FONT = set("àáâãäåçèéêëìíîïñòóôõöùúûüýÿ")
_TIES = "\u0361\u035c"
_ABOVE = 230  # Unicode's combining class
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
# Widths in points at 10 pt, which need only be near: LaTeX itself has the last word.
_WIDTHS = {
    **dict.fromkeys(" .,:;!'`()[]|ijlftrIːˈˌ-", 3.4),
    **dict.fromkeys("ABCDEFGHKLMNOPQRSTUVWXYZmw#%&+=<>@→", 7.7),
}
_USUAL_WIDTH, _CODE_WIDTH = 5.1, 30.0

MACROS = r"""\def\codepoint#1{\fbox{\tiny U+#1}}
\def\marked#1{\csname marked:\detokenize{#1}\endcsname}
\def\setmarked#1#2{\expandafter\def\csname marked:\detokenize{#1}\endcsname{#2}}
\ifdefined\Umathcode % XeLaTeX and LuaLaTeX use the font's own characters, where it has them
  \def\character#1#2{\iffontchar\font`#1 \else
    \catcode`#1=13 \begingroup\lccode`\~=`#1 \lowercase{\endgroup\def~}{#2}\fi}
  \def\inthefont#1{\ifx#1\relax\else
    \iffontchar\font`#1 \else\let\drawn\relax\fi\expandafter\inthefont\fi}
  \def\cluster#1#2{\let\drawn\empty\inthefont ʊ#1\relax
    \ifx\drawn\empty\setmarked{#1}{#1}\else\setmarked{#1}{#2}\fi}
  \def\spare#1{{\suppressfontnotfounderror=1
    \font\sparefont="[DejaVuSerif.ttf]" at .9em
    \iffontchar\sparefont"#1 \sparefont\char"#1 \else\codepoint{#1}\fi}}
\else
  \def\character#1#2{\expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}}
  \let\cluster\setmarked
  \let\spare\codepoint
\fi"""
"""What the declarations and the escaped text need."""


class LatexText:
    """Escapes the texts of one document, and gathers the declarations that they need."""

    def __init__(self) -> None:
        self._drawings: dict[str, str] = {}
        self._escaped: dict[tuple[str, bool], str] = {}

    def escape(self, text: str, breakable: bool = False) -> str:
        """The text in LaTeX. If it is `breakable`, a line may end inside a long word."""
        if (text, breakable) not in self._escaped:
            words = (self._word(word, breakable) for word in text.split())
            self._escaped[text, breakable] = " ".join(words)
        return self._escaped[text, breakable]

    @property
    def declarations(self) -> list[str]:
        """A line for each character and each cluster that has been met."""
        return [
            rf"\{'cluster' if _is_cluster(text) else 'character'}{{{text}}}{{{drawing}}}"
            for text, drawing in sorted(self._drawings.items())
        ]

    @property
    def undrawn(self) -> list[str]:
        """The characters that only a font can supply, so that pdfLaTeX prints their numbers."""
        codes = re.findall(r"\\spare\{(\w+)\}", "".join(self._drawings.values()))
        return sorted({chr(int(code, 16)) for code in codes})

    def _word(self, word: str, breakable: bool) -> str:
        units, parts = _units(word), []
        for before, unit in zip(["", *units], units, strict=False):
            if before and breakable and len(units) > 20:
                parts.append(r"\allowbreak{}")
            elif before + unit in _LIGATURES:
                parts.append(r"\kern0pt{}")
            if unit.isascii() or _is_unprintable(unit[0]):
                parts.append(_drawing(unit))
            elif unit in _IN_EVERY_FONT:
                parts.append(unit)
            else:
                self._drawings[unit] = _drawing(unit)
                parts.append(rf"\marked{{{unit}}}" if _is_cluster(unit) else unit)
        return "".join(parts)


def width(text: str) -> float:
    """About how many points wide the text is set."""
    if text.isascii() and text.isprintable():
        return sum(_WIDTHS.get(character, _USUAL_WIDTH) for character in text)
    bases = [c for c in unicodedata.normalize("NFD", text) if c not in _marks()]
    return sum(
        _CODE_WIDTH
        if _is_unprintable(c) or "spare" in _drawing(c)
        else _WIDTHS.get(c, _USUAL_WIDTH)
        for c in bases
    )


@cache
def _table() -> dict[str, str]:
    """Each character's LaTeX. In a combining mark's, # is what the mark stands on."""
    lines = shipped("ipa/latex.tsv").read_text("utf-8").splitlines()[1:]
    return {written[-1]: latex for written, latex in (line.split("\t") for line in lines)}


@cache
def _marks() -> str:
    return "".join(character for character, latex in _table().items() if "#" in latex)


def _units(word: str) -> list[str]:
    """A word's single characters and its clusters: marked or tied letters, and tone contours."""
    letter = rf"[^\W\d_][{_marks().translate(dict.fromkeys(map(ord, _TIES)))}]*"
    tied = rf"{letter}(?:[{_TIES}][{_marks()}]*(?:{letter})?)?"
    return re.findall(rf"[{TONE_LETTERS}]+|{tied}|.", unicodedata.normalize("NFC", word))


def _is_cluster(unit: str) -> bool:
    """Whether it needs a command around it, as pdfLaTeX cannot put a mark on what came before."""
    return len(unit) > 1 or unit in _marks()


def _is_unprintable(character: str) -> bool:
    """Whether it has no shape, or would stop an engine, as LuaTeX is stopped by U+FFFD."""
    return unicodedata.category(character)[0] == "C" or character == "\ufffd"


def _drawing(unit: str) -> str:
    """LaTeX in ASCII for a character or a cluster."""
    table, parts = _table(), unicodedata.normalize("NFD", unit)
    if _is_unprintable(unit[0]):
        return rf"\codepoint{{{ord(unit):04X}}}"
    if unit.isascii():
        return _ASCII.get(unit, unit)
    if unit in table and unit not in _marks():
        return table[unit]
    if set(unit) <= set(TONE_LETTERS):
        return rf"\tone{{{''.join(str(TONE_LETTERS.index(tone) + 1) for tone in unit)}}}"
    if tie := next((tie for tie in _TIES if tie in parts), None):
        # Unicode sorts a tie after the first letter's other marks.
        pair = "".join(_drawing(side) for side in parts.split(tie, 1) if side)
        return table[tie].replace("#", rf"\textnormal{{{pair or '~'}}}")
    if parts[0] in _marks():
        parts = "◌" + parts
    if parts[1:] and all(mark in _marks() for mark in parts[1:]):
        is_dotless = parts[0] in "ij" and _ABOVE in map(unicodedata.combining, parts)
        base = "\\" + parts[0] if is_dotless else _drawing(parts[0])
        # Inside an accent of tipa's, ASCII letters would be read as its shorthands.
        drawing = rf"\textnormal{{{base}}}"
        for mark in parts[1:]:
            drawing = table[mark].replace("#", drawing)
        return rf"\textipa{{{drawing}}}"
    if len(unit) > 1:
        return "".join(map(_drawing, unit))
    kind, *codes = unicodedata.decomposition(unit).split() or [""]
    if kind in _SCRIPTS:
        return rf"{_SCRIPTS[kind]}{{{''.join(_drawing(chr(int(code, 16))) for code in codes)}}}"
    return rf"\spare{{{ord(unit):04X}}}"
