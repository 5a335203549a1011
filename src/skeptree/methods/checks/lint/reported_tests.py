"""Finds reported test results, whether typed in Word, written in LaTeX or extracted from a PDF."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

Family = Literal["t", "F", "χ²", "r", "z"]


@dataclass(frozen=True)
class Rounded:
    """A printed number, its relation to the true one, and how far rounding can have moved it."""

    relation: str  # "=", "<" or ">"
    value: float
    slack: float
    printed: str


@dataclass(frozen=True)
class ReportedTest:
    family: Family
    readings: tuple[tuple[float, ...], ...]  # of the degrees of freedom; several where the print is ambiguous
    statistic: Rounded
    p: Rounded
    unmistakable: bool  # "t(28) = 2.2" is a test; "z = 0.5, p = 0.1" may be two parameters
    start: int
    end: int


_LATEX = {
    "chi": "χ", "eta": "η", "omega": "ω", "beta": "β", "phi": "φ", "times": "×", "cdot": "×",
    "le": "<", "leq": "<", "leqslant": "<", "lt": "<", "textless": "<", "ll": "<", "approx": "=",
    "ge": ">", "geq": ">", "geqslant": ">", "gt": ">", "textgreater": ">", "%": "%",
    ",": " ", ";": " ", ":": " ", " ": " ", "quad": " ",
}  # fmt: skip
# Some publishers' fonts extract "=" as "¼", and brackets as "ð" and "Þ".
_CHARACTERS = str.maketrans("¼≈≤⩽≦≪≥⩾≧−–‐‑ðÞ~Χ", "==<<<<>>>----() χ", "$*_{}\u200b\u2060\u2061\xad")
_PIECE = re.compile(r"\\(?:[A-Za-z]+|[,;:!%()])|\\ (?![\d.])|[⁻⁰¹²³⁴-⁹]+|.", re.DOTALL)

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+\.\d+|\d+[.,]\d+|[.,]\d+|\d+)"
_DF = r"(?:\d{1,3},\d{3}|\d+)(?:\.\d+)?"
_NAMED_DF = r"(?:d\.?\s?f\.?\s*[=:]?\s*)"
_HEADS: dict[Family, str] = {
    "t": rf"[tT](?:-(?:test|value|statistic))?"
    rf"(?:[12]?\s*[(\[]\s*{_NAMED_DF}?(?P<a>{_DF})\s*[)\]]|\s?(?P<sub>{_DF}))?",
    "F": r"F(?:[12]?\s*[(\[]\s*(?P<a>[\d.]+\s*[,;/]\s*[\d.,]+)\s*[)\]]"
    r"|\s?(?P<sub>[\d.]+\s?,\s?[\d.]+))?",
    "χ²": r"(?:(?:Δ?χ|[Xx]|[vcw](?=\s?2\s?\()|[Cc]hi)\s?(?:(?P<before>\d+)\^2|\^?\s?2\s?(?P<sub>\d+)?)"
    r"|χ(?P<glued>[1-9]\d*2)|[Cc]hi[- ]?squared?)"
    rf"(?:\s*[(\[]\s*(?:{_NAMED_DF}?(?P<a>\d+)\s*(?:[,;]\s*(?:[Nn]\s*=\s*)?[\d, ]+)?"
    r"|[Nn]\s*=\s*[\d,]+)[)\]])?",
    "r": rf"r(?:\s*[(\[]\s*{_NAMED_DF}?(?P<a>{_DF})\s*[)\]]|(?P<sub>\d\d+))?",
    "z": r"[zZ](?:-(?:score|value|statistic))?",
}
_STATISTIC = rf"\s*(?P<relation>[=<>])\s*(?P<sign>[-+]?)\s?(?P<statistic>{_NUMBER})"
# Only effect sizes and the like may stand between a statistic and its p, or the p is another test's.
_NAME = (
    r"(?:Cohen.?s |Hedges.?s? |Cram[eé]r.?s |partial )?"
    r"(?![pPtTFzZχ]\d*\s*=)[^\W\d][\w^.]{0,7}(?: ?\^?[2pG]){0,2}"
)
_BETWEEN = (
    rf"(?P<between>(?:\s*[,;]\s*(?:{_NAME}\s*=\s*-?\s?{_NUMBER}(?:\s?,\s?\d+(?=\s*[,;]))?"
    r"|\d\d\s?%\s*CI\s*[=:]?\s*[\[(][-\d.,; to]{3,30}[\])]|(?:one|two)[- ](?:tailed|sided))){0,5}?)"
)
_POWER = r"10\s?\^?\s?\(?-\s?"
# Elsevier's and Springer's older fonts extract "<" as "b" or "\", and ">" as "N" or "[".
_P = (
    r"(?:\s*[,;(]\s*|\s+)(?:and |with )?"
    r"(?:[pP](?:[- ]?values?)?\s*(?P<p_relation><=|>=|[=<>\\\[]|(?<= )[bN](?= ))\s*"
    rf"(?:{_POWER}(?P<power>\d+)|(?P<p>{_NUMBER})"
    rf"(?:(?:\s?[eE]\s?-\s?|\s*[×x·∗]?\s*{_POWER})(?P<exponent>\d+))?)"
    r"(?![\d%]|[.,]\d|[eE][-+\d]|\s*[×x·∗/]\s*\d|\s+\d|\s\W\s?10)|(?P<ns>n\.?s\b))"
)
_PATTERNS = {
    family: re.compile(rf"(?<![\w^\\]){head}{_STATISTIC}{_BETWEEN}{_P}") for family, head in _HEADS.items()
}
_ANY_P = re.compile(r"[pP][^=<>]{0,8}[=<>\\\[bN]|n\.?s\b")
_COORDINATE = re.compile(r"\b[yY]\s*=\s*-?\s?[\d.]+\W*$")
_LONGEST = 200  # characters
_RELATIONS = {"<=": "<", "b": "<", "\\": "<", ">=": ">", "N": ">", "[": ">"}


def reported_tests(text: str) -> list[ReportedTest]:
    """In order; `start` and `end` index `text` itself."""
    plain, origins = _plain(text)
    if not _ANY_P.search(plain):
        return []
    matches = [(match, family) for family, pattern in _PATTERNS.items() for match in pattern.finditer(plain)]
    tests, reached = [], 0
    for match, family in sorted(matches, key=lambda pair: pair[0].start()):
        is_effect_size, reached = match.start() < reached, match.end()
        if (
            is_effect_size
            or len(match[0]) > _LONGEST
            or _COORDINATE.search(plain[max(0, match.start() - 20) : match.start()])
        ):
            continue
        readings, p = tuple(_degrees_of_freedom(family, match)), _p_value(match)
        if readings and p:
            statistic = _statistic(match)
            unmistakable = bool(match.groupdict().get("a")) or family in ("F", "χ²") or "df" in match[0]
            place = origins[match.start()], origins[match.end() - 1] + 1
            tests.append(ReportedTest(family, readings, statistic, p, unmistakable, *place))
    return tests


def _plain(text: str) -> tuple[str, list[int]]:
    """The text without its markup and special characters, and where each character came from."""
    pieces: list[str] = []
    origins: list[int] = []
    for match in _PIECE.finditer(text):
        piece = match[0]
        if len(piece) > 1 and piece[0] == "\\":
            piece = _LATEX.get(piece[1:], "")
        elif piece == "·" and re.match(
            r"\d·(?!10[\^⁻−-])\d", text[max(0, match.start() - 1) : match.end() + 3]
        ):
            piece = "."
        else:
            raised = "^" * (piece[0] in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
            piece = raised + unicodedata.normalize("NFKC", piece.translate(_CHARACTERS)).translate(
                _CHARACTERS
            )
        if piece.isspace():
            piece = "" if pieces and pieces[-1] == " " else " "
        if piece:
            pieces.append(piece)
            origins += [match.start()] * len(piece)
    return "".join(pieces), origins


def _rounded(relation: str, digits: str, exponent: str | None = None) -> Rounded:
    digits = digits.replace(",", "" if "." in digits else ".")
    number = Decimal(digits).scaleb(-min(int(exponent or 0), 300))
    slack = 0.5 * 10.0 ** int(number.as_tuple().exponent)
    printed = f"{digits}e-{exponent}" if exponent else digits
    return Rounded(_RELATIONS.get(relation, relation), float(number), slack, printed)


def _statistic(match: re.Match[str]) -> Rounded:
    """Its size, which is all that p depends on: t < -2 is a size above 2."""
    relation = match["relation"]
    if match["sign"] == "-":
        relation = {"<": ">", ">": "<"}.get(relation, relation)
    size = _rounded(relation, match["statistic"])
    return replace(size, printed=f"{match['relation']} {match['sign']}{size.printed}")


def _p_value(match: re.Match[str]) -> Rounded | None:
    if match["ns"]:
        return Rounded(">", 0.05, 0, "ns")
    p = _rounded(match["p_relation"], match["p"] or "1", match["power"] or match["exponent"])
    return p if p.value <= 1 and p.slack < 0.5 else None


def _degrees_of_freedom(family: Family, match: re.Match[str]) -> Iterator[tuple[float, ...]]:
    groups = match.groupdict()
    after = re.search(rf"\b{_NAMED_DF}(\d[\d.]*(?:\s?,\s?\d[\d.]*)?)", match["between"], re.IGNORECASE)
    printed = groups.get("a") or groups.get("sub") or groups.get("before") or (after and after[1])
    if family == "z":
        if "." in match["statistic"] or "," in match["statistic"]:
            yield ()
    elif family == "F":
        parts = re.split(r"\s*[,;/]\s*", printed or "", maxsplit=1)
        if len(parts) == 2 and (first := _count(parts[0])) and (second := _count(parts[1])):
            yield first, second
    elif glued := groups.get("glued"):
        yield (float(glued[:-1]),)
    elif df := _count(printed or ""):
        if df > 2 or groups.get("a") or after or family == "χ²":  # t1 and t2 name things more often
            yield (df,)
        if family == "r" and df > 2:
            yield (df - 2,)  # many authors print n there
        if family == "χ²" and groups["sub"] and groups["sub"].endswith("2") and "^" not in match[0]:
            yield (float("2" + groups["sub"][:-1]),)  # the subscript may have come first
    elif family == "r" and (size := re.search(r"\b[Nn]\s*=\s*([3-9]|[1-9]\d+)(?!,?\d)", match["between"])):
        yield (int(size[1]) - 2,)


def _count(printed: str) -> float | None:
    return float(printed.replace(",", "")) if re.fullmatch(_DF, printed) else None
