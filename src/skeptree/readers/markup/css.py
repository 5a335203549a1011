"""Takes out of an HTML tree what a browser would not show."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from lxml import etree
from PIL import ImageColor

from skeptree.paper import HiddenText
from skeptree.readers.hidden import BLACK, WHITE, Colour, note, why_unseen
from skeptree.readers.markup.walk import Element

Style = dict[str, str]

_NEVER_SHOWN = (
    "head",
    "script",
    "style",
    "template",
    "noscript",
    "iframe",
    "object",
    "annotation-xml",
    "desc",
)
_COMPOUND = re.compile(r"(\*|[a-z][a-z0-9]*)?((?:[.#][\w-]+|\[[\w-]+(?:=[^\]]*)?\])*)", re.I)
_POINTS = {
    "px": 0.75,
    "pt": 1.0,
    "": 0.75,
    "mm": 2.85,
    "cm": 28.5,
    "in": 72.0,
    "rem": 12.0,
    "vw": 9.0,
    "vh": 6.0,
}
_FAR_OFF_POINTS = 600


@dataclass(frozen=True)
class _Look:
    """What an element hands down to its children."""

    ink: Colour = BLACK
    ground: Colour | None = WHITE
    points: float = 12.0
    transparent: bool = False
    gone: str = ""

    @property
    def unseen(self) -> str:
        return self.gone or (
            "transparent" if self.transparent else why_unseen(self.ink, self.ground, self.points)
        )


def remove_hidden(root: Element) -> list[HiddenText]:
    hidden: list[HiddenText] = []
    for comment in root.xpath("//comment()"):
        note(hidden, comment.text or "", "comment")
    styles = _sheet_styles(root)
    etree.strip_elements(root, *_NEVER_SHOWN, etree.Comment, etree.PI, with_tail=False)
    runs: list[tuple[str, list[str]]] = []
    _clear(root, _Look(), styles, runs)
    for how, texts in runs:
        note(hidden, "".join(texts), how)
    return hidden


def _clear(
    element: Element, outer: _Look, styles: dict[Element, Style], runs: list[tuple[str, list[str]]]
) -> None:
    look = _look(element, outer, styles.get(element, {}))

    def shown(text: str | None) -> str | None:
        if not text or not (look.unseen or text.strip()):
            return text
        if not runs or runs[-1][0] != look.unseen:
            runs.append((look.unseen, []))
        if not look.unseen:
            return text
        runs[-1][1].append(text)
        return " " * text.isspace()

    if look.unseen:
        shown(element.attrib.pop("alttext", None))
        element.attrib.pop("href", None)
    if look.gone:
        element.attrib.pop("src", None)
    element.text = shown(element.text)
    for child in element:
        _clear(child, look, styles, runs)
        child.tail = shown(child.tail)
    if look.unseen and element.tag in ("p", "div", "li", "td"):
        shown(" ")


def _look(element: Element, outer: _Look, sheet: Style) -> _Look:
    if not sheet and not element.attrib:
        return outer
    old = {"color": element.get("color"), "background": element.get("bgcolor")}
    style = {name: value.lower() for name, value in old.items() if value}
    style |= sheet | _declarations(element.get("style", ""))
    if element.get("hidden") is not None:
        style["display"] = "none"
    look = replace(outer, gone=outer.gone or _why_gone(style))
    if ink := _colour(style.get("color", "")):
        look = replace(look, ink=ink[0], transparent=ink[1] < 0.1)
    if (
        background := style.get("background-color")
        or style.get("background")
        or style.get("background-image")
    ):
        ground = _colour(background)
        if background not in ("none", "inherit", "initial", "unset") and not (ground and ground[1] < 0.1):
            look = replace(look, ground=ground[0] if ground else None)
    size = style.get("font-size") or style.get("font", "").partition("/")[0].partition(" ")[0]
    points = _points(size, outer.points)
    return look if points is None else replace(look, points=points)


def _why_gone(style: Style) -> str:
    def length(name: str) -> float | None:
        return _points(style.get(name, ""), 12.0)

    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return "not displayed"
    if re.fullmatch(r"0*(\.0\d*)?|\d%", style.get("opacity") or "1") or "scale(0)" in style.get(
        "transform", ""
    ):
        return "transparent"
    offsets = [
        length(name) or 0 for name in ("left", "top", "right", "text-indent", "margin-left", "margin-top")
    ]
    if min(offsets) < -_FAR_OFF_POINTS or max(offsets[:1]) > 5 * _FAR_OFF_POINTS:
        return "off the page"
    sizes = [
        size for name in ("width", "height", "max-width", "max-height") if (size := length(name)) is not None
    ]
    cropped = style.get("overflow") in ("hidden", "clip") and min(sizes, default=9) <= 1
    if cropped or re.match(r"rect\(\s*[01](px)?[ ,]+[01]\D", style.get("clip", "")):
        return "clipped"
    return ""


def _points(value: str, inherited: float) -> float | None:
    match = re.fullmatch(r"(-?(?:\d+\.?\d*|\.\d+))([a-z%]*)", value)
    unit = match and {"em": inherited, "%": inherited / 100, **_POINTS}.get(match[2])
    return float(match[1]) * unit if match and unit is not None else None


def _colour(value: str) -> tuple[Colour, float] | None:
    """The colour and its opacity."""
    if value == "transparent":
        return WHITE, 0.0
    if value.startswith("rgb") and len(parts := re.findall(r"(\d*\.?\d+)(%?)", value)) >= 3:
        red, green, blue = (float(number) / (100 if percent else 255) for number, percent in parts[:3])
        return (red, green, blue), float(parts[3][0]) / (100 if parts[3][1] else 1) if parts[3:] else 1.0
    try:
        channels = [channel / 255 for channel in ImageColor.getrgb(value)]
    except ValueError:
        return None
    return (channels[0], channels[1], channels[2]), channels[3] if channels[3:] else 1.0


def _declarations(text: str) -> Style:
    pairs = (item.partition(":") for item in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value.strip()}


def _sheet_styles(root: Element) -> dict[Element, Style]:
    """What the page's own style sheets say of each element. Rules for other media and states are left out."""
    sheet = re.sub(r"/\*.*?\*/", "", " ".join(root.xpath("//style/text()")), flags=re.S)
    rules, depth = [], 0
    selectors = ""
    for piece, brace in re.findall(r"([^{}]*)([{}]|$)", sheet):
        if brace == "{":
            selectors, depth = piece.rpartition(";")[2], depth + 1
        elif brace == "}":
            if depth == 1:
                rules += [(selector.strip(), _declarations(piece)) for selector in selectors.split(",")]
            depth = max(0, depth - 1)
    styles: dict[Element, Style] = defaultdict(dict)
    # A publisher's sheet has thousands of rules, few of them for this page.
    used = set(" ".join(root.xpath("//@class|//@id")).split())
    rules = [rule for rule in rules if used.issuperset(re.findall(r"[.#]([\w-]+)", rule[0]))]
    for selector, style in sorted(rules, key=lambda rule: (rule[0].count("#"), rule[0].count("."))):
        for element in root.xpath(path) if (path := _xpath(selector)) else []:
            styles[element] |= style
    return styles


def _xpath(selector: str) -> str:
    path, axis = "", "//"
    for step in selector.replace(">", " > ").split():
        if step == ">":
            axis = "/"
            continue
        if not (match := _COMPOUND.fullmatch(step)):
            return ""
        path, axis = path + axis + (match[1] or "*").lower(), "//"
        for mark, name, value in re.findall(r"([.#\[])([a-zA-Z_][\w-]*)(?:=['\"]?([^\]'\"]*))?", match[2]):
            path += {
                ".": f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]",
                "#": f"[@id='{name}']",
                "[": f"[@{name}='{value}']" if value else f"[@{name}]",
            }[mark]
        if match[2] and not path.endswith("]"):
            return ""
    return path
