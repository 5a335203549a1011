"""Colour, size and position, followed only as far as they decide whether text can be seen."""

import re

from skeptree.readers.hidden import BLACK, WHITE, Colour, hex_colour
from skeptree.readers.latex.definitions import Macro, Parameter
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.tokens import Token, grouped, source_of, tokenize

COMMANDS = Handlers()

_NAMED: dict[str, Colour] = {
    "white": WHITE,
    "snow": WHITE,
    "ghostwhite": WHITE,
    "black": BLACK,
    "gray": (0.5, 0.5, 0.5),
    "lightgray": (0.75, 0.75, 0.75),
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "yellow": (1, 1, 0),
}
_POINTS = {
    "": 1.0,
    "pt": 1.0,
    "bp": 1.0,
    "px": 1.0,
    "mm": 2.85,
    "cm": 28.5,
    "in": 72.3,
    "em": 10.0,
    "ex": 4.3,
}
_NUMBER = r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_OFF_PAGE_POINTS = 700
_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"


def _colour(e: Engine) -> Colour | None:
    """Reads [model]{value} from the stream."""
    return _specified(e, *(e.string(tokens) for tokens in e.stream.arguments("om")))


def _specified(e: Engine, model: str, value: str) -> Colour | None:
    numbers = [float(number) for number in re.findall(_NUMBER, value)]
    match model, numbers:
        case "" | "named", _:
            return _mixed(e, value)
        case "HTML", _:
            return hex_colour(value)
        case "gray", [grey]:
            return grey, grey, grey
        case "rgb", [red, green, blue]:
            return red, green, blue
        case "RGB", [red, green, blue]:
            return red / 255, green / 255, blue / 255
        case "cmyk", [cyan, magenta, yellow, black]:
            return max(0, 1 - cyan - black), max(0, 1 - magenta - black), max(0, 1 - yellow - black)
    return None


def _mixed(e: Engine, expression: str) -> Colour | None:
    """Such as black!5 or red!30!blue."""
    first, *steps = expression.replace(" ", "").split("!")
    colour = e.colours.get(first, _NAMED.get(first.lower()))
    for percent, name in zip(steps[::2], [*steps[1::2], "white"], strict=False):
        other = e.colours.get(name, _NAMED.get(name.lower()))
        if not (colour and other and re.fullmatch(_NUMBER, percent)):
            return None
        red, green, blue = (b + (a - b) * float(percent) / 100 for a, b in zip(colour, other, strict=True))
        colour = red, green, blue
    return colour


def _length(text: str) -> float | None:
    match = re.fullmatch(rf"({_NUMBER})\s*([a-z]*)", text)
    return float(match[1]) * _POINTS[match[2]] if match and match[2] in _POINTS else None


def _with_look(e: Engine, **look: object) -> None:
    content = e.stream.argument()
    e.run(grouped(content) if e.sink.mode == "math" else content, **look)


@COMMANDS.on("definecolor providecolor colorlet")
def _define_colour(e: Engine, command: str) -> None:
    name = e.string(e.stream.arguments("om")[1])
    e.colours[name] = _colour(e) if command == "colorlet" else _specified(e, e.word(), e.word())


@COMMANDS.on("color normalcolor")
def _ink(e: Engine, command: str) -> None:
    e.scope.ink = _colour(e) if command == "color" else BLACK


@COMMANDS.on("pagecolor cellcolor rowcolors")
def _ground(e: Engine, command: str) -> None:
    if command == "rowcolors":
        e.stream.arguments("sommm")
    e.scope.ground = None if command == "rowcolors" else _colour(e)


@COMMANDS.on("textcolor mathcolor")
def _text_colour(e: Engine, _: str) -> None:
    _with_look(e, ink=_colour(e))


@COMMANDS.on("colorbox fcolorbox contour")
def _colour_box(e: Engine, command: str) -> None:
    if command == "fcolorbox":
        _colour(e)
    _with_look(e, ground=_colour(e))


@COMMANDS.on("{tcolorbox} {mdframed} {shaded} {overpic}")
def _box(e: Engine, name: str) -> None:
    options = source_of(e.stream.arguments("om" if name == "overpic" else "o")[0])
    e.scope.ground = None
    e.sink.end_paragraph()
    e.scope.closers.append(e.sink.end_paragraph)
    if title := re.search(
        r"(?:^|[,\s])(?:frame)?title\s*=\s*((?:[^,{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)", options
    ):
        e.write(f"{e.text(tokenize(title[1]))}: ")


@COMMANDS.on("newtcolorbox")
def _new_box(e: Engine, _: str) -> None:
    _, name, count = (e.string(tokens) for tokens in e.stream.arguments("omo"))
    parameters = [Parameter("mandatory")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if (default := e.stream.optional()) is not None:
        parameters[:1] = [Parameter("optional", tuple(default))]
    opening = [*tokenize("\\begin{tcolorbox}["), *e.stream.argument(), Token("text", "]")]
    e.macros[f"{{{name}}}"] = Macro(opening, parameters)


@COMMANDS.on("fontsize")
def _font_size(e: Engine, _: str) -> None:
    size, _leading = _length(e.word()), e.stream.argument()
    e.scope.points = 10.0 if size is None else size


@COMMANDS.on(_SIZES)
def _named_size(e: Engine, command: str) -> None:
    e.scope.points = 5.0 if command == "tiny" else 10.0


@COMMANDS.on("scalebox resizebox")
def _scaled(e: Engine, command: str) -> None:
    arguments = e.stream.arguments("mo" if command == "scalebox" else "smm")
    sizes = [abs(size) for tokens in arguments if (size := _length(e.string(tokens))) is not None]
    scaled = (
        e.scope.points * min(sizes, default=1) if command == "scalebox" else min([e.scope.points, *sizes])
    )
    # Wide tables are shrunk hard, and are still meant to be read.
    _with_look(e, points=scaled if scaled < 2 else e.scope.points)


@COMMANDS.on("phantom hphantom vphantom")
def _phantom(e: Engine, _: str) -> None:
    e.run(e.stream.argument(), gone="phantom")


@COMMANDS.on("transparent texttransparent pdfrender textpdfrender pdfliteral")
def _transparent(e: Engine, command: str) -> None:
    setting = e.string(e.stream.arguments("m")[0])
    invisible = re.search(r"^0*(\.0\d*)?$|Mode ?= ?(3|Invisible)|\b3 Tr\b", setting)
    gone = "transparent" if invisible else e.scope.gone.replace("transparent", "")
    if command.startswith("text"):
        _with_look(e, gone=gone)
    else:
        e.scope.gone = gone


@COMMANDS.on("hspace")
def _horizontal_space(e: Engine, _: str) -> None:
    e.stream.star()
    distance = abs(_length(e.word()) or 0)
    e.write(" ")
    if distance > _OFF_PAGE_POINTS and e.scope.name == "{":
        e.scope.gone = "off the page"
