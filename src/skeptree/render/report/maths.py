"""Text with LaTeX between dollar signs, as HTML with MathML. Whatever is not understood stays as written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_FORMULA = re.compile(
    r"""(?<!\\)(?:
      \$\$ (?P<block>[^$]{1,4000}) \$\$
    | \\\[ (?P<bracketed>.{1,4000}?) \\\]
    | \\\( (?P<parenthesised>.{1,1000}?) \\\)
    | \$ (?!\s) (?P<inline>(?:[^$\\]|\\.){1,2000}) (?<!\s) \$ (?!\d)
    )""",
    re.VERBOSE | re.DOTALL,
)
_UNPRINTED = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|\\(?:begin|end)\{equation\*?\}")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray|gathered|gather|multline)\*?\}")
# Definitions can expand without end, and the others would drop or hide words.
_REFUSED = re.compile(r"\\(?:[gex]?def|(?:re)?new[a-z]+|DeclareMathOperator|href|style|class)\b|(?<!\\)%")
_CHARACTER = re.compile(r"&#x([0-9A-Fa-f]{4,6});")

_TAGS = re.compile(
    r"mrow|mi|mn|mo|mtext|mspace|msub|msup|msubsup|mover|munder|munderover|mfrac|msqrt|mroot|mstyle"
    r"|mtable|mtr|mtd|mmultiscripts|mprescripts|mphantom"
)
_ATTRIBUTES = re.compile(
    r"accent|accentunder|columnalign|displaystyle|fence|form|linethickness|lspace|rspace|mathvariant"
    r"|maxsize|minsize|movablelimits|separator|stretchy|width"
)
_MODEST_VALUE = re.compile(r"[a-z-]+|\d?(?:\.\d+)?(?:em|ex|pt|px)?")
# Browsers ignore `mathvariant`, so styled letters become Unicode's mathematical alphabets.
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "monospace": "MONOSPACE",
    "sans-serif": "SANS-SERIF",
    "script": "SCRIPT",
}


def formulas(text: str) -> Iterator[re.Match[str]]:
    """Skips dollar signs that look like prices, shell variables or R's column access."""
    position = 0
    while match := _FORMULA.search(text, position):
        inline = match["inline"] or ""
        runs_on = text[match.end() : match.end() + 1].isalpha()
        if runs_on and len(inline) > 2 and not re.search(r"[\\^{]|^_", inline):
            position = match.start() + 1
        else:
            yield match
            position = match.end()


def prose(text: str) -> Markup:
    parts, position = [], 0
    for match in formulas(text):
        parts += [escape(text[position : match.start()]), typeset(match)]
        position = match.end()
    return Markup().join([*parts, escape(text[position:])])


def typeset(formula: re.Match[str], block: bool = False) -> Markup:
    latex = next(group for group in formula.groups() if group)
    display = "block" if block or formula.lastgroup in ("block", "bracketed") else "inline"
    return _mathml(latex, display) or escape(formula[0])


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: str) -> Markup | None:
    braces = re.sub(r"\\.", "", latex)
    if _REFUSED.search(latex) or braces.count("{") != braces.count("}"):
        return None
    try:
        root = convert_to_element(_ALIGNED.sub(r"\1{align*}", _UNPRINTED.sub("", latex)), display=display)
        body = Markup().join(map(_rebuilt, root))
    except Exception:  # the converter's errors share no base class
        return None
    if not any(part.strip() for part in root.itertext()):
        return None
    return Markup('<math display="{}" alttext="{}">{}</math>').format(display, latex, body)


def _rebuilt(element: Element) -> Markup:
    """Written afresh from known tags and attributes: the converter escapes nothing."""
    text = element.text or ""
    if (text.startswith("\\") and len(text) > 1) or text == "&":
        raise ValueError(f"unknown command {text}")
    text = _CHARACTER.sub(lambda code: chr(int(code[1], 16)), text)
    text.encode()  # refuses half of a surrogate pair
    if alphabet := _ALPHABETS.get(element.get("mathvariant", "")):
        text = "".join(_in_alphabet(character, alphabet) for character in text)
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if _ATTRIBUTES.fullmatch(name) and _MODEST_VALUE.fullmatch(value)
    )
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, attributes, text, Markup().join(map(_rebuilt, element)))


def _in_alphabet(character: str, alphabet: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {alphabet} {name}")
    except KeyError:
        return character
