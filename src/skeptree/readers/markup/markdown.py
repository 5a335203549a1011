"""Markdown, the dialect that Nougat and Mathpix write (.mmd), and plain text."""

import re
from bisect import bisect_left
from html import escape
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from skeptree.paper import Block, Paper
from skeptree.readers.document import describe
from skeptree.readers.hidden import note
from skeptree.readers.markup.css import remove_hidden
from skeptree.readers.markup.tabular import tabular_rows
from skeptree.readers.markup.walk import LINE, blocks_of, parse
from skeptree.readers.outline import finish, heading_level
from skeptree.readers.text import read_text

_WITHIN_PARAGRAPH = r"(?:[^\n]|\n(?!\n)){1,6000}?"
_MATHEMATICS = re.compile(
    r"(?P<skip><!--.*?(?:-->|\Z)|`[^`\n]+`|\\[$\\])|(?P<literal>⸨)"
    rf"|\\\((?P<inline>{_WITHIN_PARAGRAPH})\\\)"
    rf"|\\\[(?P<display>(?=[^\]]{{0,400}}(?:[=^_<>]|\\[a-zA-Z{{|])){_WITHIN_PARAGRAPH})\\\]"
    rf"|\$\$(?P<dollars>{_WITHIN_PARAGRAPH})\$\$"
    r"|\$(?P<dollar>(?=\S)(?:[^$\n<]|<(?![/!]|span|font)){1,400}?(?<=[^\s\\]))\$(?!\d)"
    rf"|(?P<environment>\\begin\{{(?P<name>equation|align|gather)\*?\}}{_WITHIN_PARAGRAPH}\\end\{{(?P=name)\*?\}})",
    re.S,
)
_BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_UNSEEN_IN_MATH = re.compile(
    rf"\\(?:[hv]?phantom|textcolor\{{white\}})\{{{_BRACED}\}}|\\color\{{white\}}{_BRACED}"
)
_TABULAR_EDGE = re.compile(r"\\(begin|end)\{tabular\}")
_HELD = re.compile(r"⸨(\d+)⸩")
_FLOAT = re.compile(r"\\(?:begin|end)\{table\*?\}(?:\[\w+\])?")
_FOOTNOTE = re.compile(r"Footnote \S{1,12}:|\[\^[^\]]+\]:")
_LOST_PAGE = re.compile(r"\[MISSING_PAGE_FAIL:(\d+)\]")
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:)(.*?\n)(?:---|\.\.\.)\n", re.S)
_HTML_TAG = re.compile(
    r"\s*<(?:!--|/?(?:a|b|blockquote|br|center|code|del|details|div|em|fig(?:ure|caption)|font|h[1-6r]|i|img|li|mark"
    r"|ol|p|pre|script|small|span|strong|style|su[bp]|summary|table|t[dhr]|tbody|thead|u|ul)(?:\s*/?>|\s+[\w-]+=|\s+hidden))",
    re.I,
)


def read_markdown(path: Path) -> Paper:
    text = read_text(path).replace("\1", "")  # it marks the line breaks that are held aside
    title, front, text = _front_matter(text)
    source = _Source(_spaced(text) if path.suffix.lower() == ".txt" else text)
    root = parse(f"<body>{source.html()}</body>", path.name)
    hidden = remove_hidden(root)
    for comment in source.comments:
        note(hidden, comment, "comment")
    for tex in source.unseen:
        note(hidden, re.sub(r"\\\w+|\{white\}|[{}]", " ", tex), "hidden in a formula")
    document = describe(path, "markdown")
    blocks = front + blocks_of(root)
    for block in blocks:
        block.file = document.name
        block.figure_files = [unquote(file) for file in block.figure_files]
        if block.kind == "paragraph" and _FOOTNOTE.match(block.text):
            block.kind = "footnote"
        block.unreliable = "[MISSING_PAGE_" in block.text
    gaps = [f"page {page} was lost when {document.name} was made" for page in _LOST_PAGE.findall(text)]
    return finish(title, blocks, document, hidden, gaps)


def _front_matter(text: str) -> tuple[str, list[Block], str]:
    """The title and abstract of a YAML header, and the text with the header blanked."""
    header = _FRONT_MATTER.match(text)
    if not header:
        return "", [], text
    fields = {
        name: " ".join(value.split()).lstrip("|>- ").strip("\"'")
        for name, value in re.findall(r"^(title|abstract):(.*\n(?:(?:[ \t].*)?\n)*)", header[1], re.M)
    }
    blocks = [Block("abstract", fields.get("abstract", ""), line=1)]
    return fields.get("title", ""), blocks, "\n" * header[0].count("\n") + text[header.end() :]


def _spaced(text: str) -> str:
    """Plain text marks no headings, and often leaves no blank line around them."""
    if len(re.findall(r"^#+ ", text, re.M)) > 1:
        return text
    lines = text.split("\n")
    for n, line in enumerate(lines):
        before, after = lines[n - 1].strip() if n else "", "".join(lines[n + 1 : n + 2]).strip()
        level = heading_level(line.strip())
        in_list = line[:1].isdigit() and (
            before[:1].isdigit() or re.match(r"\d+\. ", after) or before.endswith(":")
        )
        if level and not in_list and not re.match("[=-]{3}", after) and not before[-1:].islower():
            lines[n] = f"{'#' * min(level + 1, 6)} {line.strip()}"
    return "\n".join(lines)


class _Source:
    """Markdown whose mathematics and LaTeX tables are held aside, where the parser cannot take them for emphasis."""

    def __init__(self, text: str) -> None:
        self._parser = MarkdownIt("commonmark").enable("table").disable("code")  # prose is often indented
        self._held: dict[str, str] = {}
        self._lost_lines: list[int] = []  # for each line break held aside, the line it was taken from
        self.unseen: list[str] = []
        self.comments = re.findall(r"^\[[^\]^]*\]: *(?:#|<>) +[(\"'](.*).$", text, re.M)
        text = self._hold_tables(_FLOAT.sub("", _MATHEMATICS.sub(self._hold_mathematics, text)))
        text = re.sub(r"^\[\^([^\]]+)\]:", r"Footnote \1:", text, flags=re.M)
        text = re.sub(r"^\[(\d+)\]:(?! *\S+$)", r"\\[\1]:", text, flags=re.M)
        first, *rest = text.split("\1")
        line = first.count("\n")
        for piece in rest:
            self._lost_lines.append(line)
            line += piece.count("\n")
        self._text = text.replace("\1", "")

    def html(self) -> str:
        tokens = self._parser.parse(self._text)
        for token in tokens:
            if token.map:
                token.attrSet(LINE, token.map[0] + bisect_left(self._lost_lines, token.map[0]) + 1)
            for part in [token, *(token.children or [])]:
                _keep_as_text(part)
            if (
                token.children
                and [child.type for child in token.children] == ["image"]
                and token.children[0].content
            ):
                caption = f"<figcaption>{self._parser.renderInline(token.children[0].content)}</figcaption>"
                token.children[0].children = []
                token.children.append(Token("html_inline", "", 0, content=caption))
        return self._restore(self._parser.renderer.render(tokens, self._parser.options, {}))

    def _restore(self, markup: str) -> str:
        return _HELD.sub(lambda match: self._held.get(match[1], match[0]), markup)

    def _hold(self, markup: str, original: str) -> str:
        self._held[str(len(self._held))] = markup
        return f"⸨{len(self._held) - 1}⸩" + "\1" * (original.count("\n") + original.count("\1"))

    def _hold_mathematics(self, match: re.Match[str]) -> str:
        if match["skip"]:
            return match[0]
        if match["literal"]:
            return self._hold(match[0], "")
        inline = match["inline"] or match["dollar"]
        tex = inline or match["display"] or match["dollars"] or match["environment"]
        self.unseen += _UNSEEN_IN_MATH.findall(tex)
        tex, display = _UNSEEN_IN_MATH.sub("", tex), "inline" if inline else "block"
        return self._hold(f'<math display="{display}">{escape(tex)}</math>', match[0])

    def _hold_tables(self, text: str) -> str:
        pieces, done, start, depth = [], 0, 0, 0
        for edge in _TABULAR_EDGE.finditer(text):
            if edge[1] == "begin":
                start, depth = start if depth else edge.start(), depth + 1
            elif depth and not (depth := depth - 1):
                table = text[start : edge.end()]
                pieces += [text[done:start], self._hold(self._table_html(table.replace("\1", "")), table)]
                done = edge.end()
        return "".join(pieces) + text[done:]

    def _table_html(self, tabular: str) -> str:
        def cell_html(text: str) -> str:
            return self._restore(self._parser.renderInline(text.replace("<", r"\<")))

        rows = (
            "".join(f'<td colspan="{cell.columns}">{cell_html(cell.text)}</td>' for cell in row)
            for row in tabular_rows(tabular)
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _keep_as_text(token: Token) -> None:
    """Papers on language write <mask> and <s>, which are no HTML."""
    if token.type in ("html_inline", "html_block") and not _HTML_TAG.match(token.content):
        text = escape(token.content)
        token.content = f"<p>{text}</p>" if token.type == "html_block" else text
