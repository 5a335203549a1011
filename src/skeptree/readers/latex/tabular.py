"""Tables: rows and cells."""

import re

from skeptree.readers.latex.engine import Engine, Float, Handlers
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.tokens import source_of
from skeptree.readers.tables import table_block

COMMANDS = Handlers()

_WITH_WIDTH = ("tabular*", "tabularx", "tabulary", "xltabular", "NiceTabular*", "NiceTabularX")


@COMMANDS.on(
    "{tabular} {tabularx} {tabulary} {longtable} {xltabular} {supertabular} {xtabular} {tabu} {tblr} {longtblr} "
    "{NiceTabular} {NiceTabularX} {deluxetable}"
)
def _tabular(e: Engine, name: str) -> None:
    e.stream.take(r"\s*to\b.*")
    columns = source_of(e.stream.arguments("mom" if name in _WITH_WIDTH else "om")[-1])
    if re.search(r"columncolor|bg ?=", columns):
        e.scope.ground = None
    if re.search("long|xl|deluxe|super", name):
        e.scope.float = Float("table")
    start, sink = e.token, Sink("table")
    e.sinks.append(sink)
    e.open("cell")

    def close() -> None:
        sink.end_cell()
        e.pop_sink()
        block = table_block(sink.rows)
        block.unreliable = sink.unreliable
        is_grid = len(block.cells) > 1 and max(map(len, block.cells)) > 1
        if is_grid or (e.sink.mode == "paragraphs" and e.scope.float and e.scope.float.counter == "table"):
            e.add(block, start)
        else:  # it only stacks the lines of a cell or of an author's address
            e.write(" ".join(["", *(cell for row in block.cells for cell in row), ""]))

    e.scopes[-2].closers.append(close)


def _next_cell(e: Engine) -> None:
    e.close("cell")
    e.sink.end_cell()
    e.open("cell")
    if e.sink.shaded_row:
        e.scope.ground = None


def _ampersand(e: Engine, _: str) -> None:
    if e.sink.mode == "table":
        _next_cell(e)
    else:
        e.write(" & ")


COMMANDS["& character"] = _ampersand


@COMMANDS.on("\\ tabularnewline cr")
def _line_break(e: Engine, _: str) -> None:
    e.stream.star()
    if re.match(
        r"\s*\[\s*-?[\d.\\]", source_of(e.stream.waiting[:-4:-1])
    ):  # a length, not a row that opens with "["
        e.stream.optional()
    if e.sink.mode == "table" and e.scope.name != "{":
        e.sink.shaded_row = False
        _next_cell(e)
        e.sink.rows.append([])
    else:
        e.write(" ")


@COMMANDS.on("multicolumn")
def _multicolumn(e: Engine, _: str) -> None:
    count, columns = e.word(), source_of(e.stream.argument())
    e.sink.span = int(count) if re.fullmatch("[0-9]{1,3}", count) else 1, 1
    if "columncolor" in columns:
        e.scope.ground = None


@COMMANDS.on("makecell thead shortstack Centerstack")
def _stacked(e: Engine, _: str) -> None:
    e.write(e.text(e.stream.arguments("som")[1]))


@COMMANDS.on("rowcolor")
def _row_colour(e: Engine, _: str) -> None:
    e.stream.arguments("omoo")
    e.sink.shaded_row, e.scope.ground = True, None
