"""The LaTeX tables that converters write into Markdown. Their cells hold Markdown, so this is no job for TeX."""

import re

from skeptree.readers.tables import Cell

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPENING = rf"\\begin\{{tabular\}}(?:\[\w\])?\s*(?:{_GROUP})?"
_INNERMOST = re.compile(rf"{_OPENING}((?:(?!\\begin\{{tabular).)*?)\\end\{{tabular\}}", re.S)
_RULE = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|(?:cline|cmidrule)(?:\(\w+\))?\{[^}]*\})")
_SPAN = re.compile(rf"\\multi(column|row)\{{-?(\d{{1,3}})\}}{_GROUP}")
_FONT = re.compile(r"\\(?:text(?:bf|it|tt|sc|rm)|emph|underline)(?=\{)|(?<!\\)[{}]")


def tabular_rows(tabular: str) -> list[list[Cell]]:
    body = re.sub(rf"^{_OPENING}", "", tabular).removesuffix(r"\end{tabular}")
    count = 1
    while count:  # an inner table only breaks a cell into lines
        body, count = _INNERMOST.subn(lambda inner: re.sub(r"\\\\|(?<!\\)&", " ", inner[1]), body)
    rows = re.split(r"\\\\(?:\[[\d.]+\w\w\])?", _RULE.sub("", body))
    return [[_cell(text) for text in re.split(r"(?<!\\)&", row)] for row in rows]


def _cell(text: str) -> Cell:
    columns = [int(count) for direction, count in _SPAN.findall(text) if direction == "column"]
    return Cell(_FONT.sub("", _SPAN.sub("", text)).strip(), max(columns, default=1))
