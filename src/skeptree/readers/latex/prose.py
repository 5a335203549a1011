"""Commands that print a character, or nothing; and what to do with one that we do not know."""

import re
import unicodedata

from skeptree.readers.latex.conditions import branch, opens_conditional
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.structure import set_apart
from skeptree.readers.latex.tokens import source_of

COMMANDS = Handlers()

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_SYMBOL_PAIRS = r"""
    %=% &=& #=# $=$ _=_ {={ }=} i=ı j=ȷ l=ł L=Ł o=ø O=Ø ss=ß ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å dh=ð th=þ dj=đ S=§ P=¶
    dag=† ddag=‡ textdagger=† textdaggerdbl=‡ copyright=© textcopyright=© textregistered=® texttrademark=™ pounds=£
    euro=€ texteuro=€ ldots=… dots=… textellipsis=… textendash=– textemdash=— slash=/ textbackslash=\ textless=<
    textgreater=> textbar=| textasciitilde=~ texttildelow=~ textasciicircum=^ textunderscore=_ textdegree=° degree=°
    textbullet=• textperiodcentered=· texttimes=× textpm=± textminus=− textmu=µ textperthousand=‰ textquotesingle='
    textquotedbl=" textquoteleft=‘ textquoteright=’ textsection=§ textquotedblleft=“ textquotedblright=”
    guillemotleft=« guillemotright=» og=« fg=» glqq=„ grqq=“ textdollar=$ textrightarrow=→ textuparrow=↑
    textdownarrow=↓ textasteriskcentered=* checkmark=✓ Checkmark=✓ CheckmarkBold=✓ XSolidBrush=✗ faCheck=✓ faTimes=✗
    LaTeX=LaTeX LaTeXe=LaTeX TeX=TeX BibTeX=BibTeX percent=% celsius=°C degreeCelsius=°C
    nano=n micro=µ milli=m centi=c kilo=k mega=M giga=G meter=m metre=m second=s minute=min hour=h gram=g
    kilogram=kg litre=L liter=L mole=mol kelvin=K hertz=Hz watt=W volt=V joule=J newton=N pascal=Pa byte=B
    decibel=dB per=/ squared=² cubed=³
"""
_SYMBOLS = dict(pair.split("=", 1) for pair in _SYMBOL_PAIRS.split())
_DINGBATS = {
    "51": "✓",
    "52": "✓",
    "53": "✗",
    "54": "✗",
    "55": "✗",
    "56": "✗",
    "72": "★",
    "108": "●",
    "109": "○",
}
_SPACES = """, ; : quad qquad space enspace enskip thinspace hfill hfil newline newblock
    nobreakspace IEEEauthorblockA break dotfill"""
# By signature, the arguments that print nothing. A last argument that prints is left in the stream.
_SILENT = {
    "": """- / @ ! ) ] relax protect noindent indent centering raggedright raggedleft maketitle tableofcontents
    listoffigures listoftables hline hdashline newpage clearpage cleardoublepage smallskip medskip bigskip vfill
    bf it em rm sc sf sl tt bfseries itshape rmfamily scshape sffamily slshape ttfamily mdseries upshape normalfont
    selectfont boldmath unboldmath textbf textit textrm textsc textsf textsl texttt textup textmd textnormal emph
    text underline uline mbox fbox hbox vbox centerline hl sout url nolinkurl path MakeUppercase MakeLowercase
    uppercase lowercase makeatletter makeatother global long protected unskip ignorespaces leavevmode strut null
    sloppy nobreak allowbreak FloatBarrier onecolumn balance qed qedhere endhead endfirsthead endfoot endlastfoot
    arraybackslash linenumbers nolinenumbers phantomsection IEEEauthorblockN IEEEPARstart noexpand
    startdata enddata colrule botrule tableline today urlprefix natexlab num ang si unit added""",
    "o": """toprule midrule bottomrule addlinespace pagebreak nopagebreak linebreak nolinebreak footnotemark
    hyperref printcontents startcontents""",
    "m": """pagestyle thispagestyle pagenumbering hypersetup cline hhline noalign index date newlength
    theoremstyle lstset tikzset pgfplotsset usetikzlibrary sisetup geometry newgeometry urlstyle linespread
    setstretch selectlanguage hyphenation fontfamily fontseries fontshape fontencoding hyperlink hypertarget
    bibinfo bibfield foreignlanguage icmltitlerunning titlerunning authorrunning shorttitle shortauthors typeout
    pdfinfo includeonly inst orcid orcidlink IEEEauthorrefmark printAffiliationsAndNotice Xhline needspace special
    cdashline adjustbox AtBeginDocument AtEndDocument BibitemShut vadjust futurelet""",
    "som": """vspace enlargethispage captionsetup setlist arrayrulecolor rotatebox Description ccsdesc fancyhead
    fancyfoot lhead chead rhead lfoot cfoot rfoot tikz deleted""",
    "mm": """setlength addtolength settowidth markboth addtocontents lstdefinestyle icmlsetsymbol
    icmlcorrespondingauthor DeclareUnicodeCharacter pdfbookmark SetKwInOut SetKwInput""",
    "mmm": "addcontentsline specialrule crefname Crefname",
    "mom": "newcolumntype",
    "omm": "rule",
    "opm": "cmidrule",
    "oo": "makebox framebox",
    "moo": "raisebox",
    "ooom": "parbox",
    "omomo": "multirow",
}
_SILENT_SIGNATURES = {name: signature for signature, names in _SILENT.items() for name in names.split()}
_BOXES = {
    "minipage": "ooom",
    "multicols": "m",
    "adjustbox": "m",
    "adjustwidth": "mm",
    "CJK": "mm",
    "spacing": "m",
}
_LENGTH = r"\s*=?\s*-?[\d.]+\s*(?:pt|em|ex|cm|mm|in|bp|fill?)?"
_GLUE = rf"{_LENGTH}(?:\s*plus{_LENGTH})?(?:\s*minus{_LENGTH})? ?"
_SETTING = re.compile(
    r"-?[\d.]*\s*(pt|em|ex|cm|mm|in|\\\w+(width|height|skip) ?)|[\w ]+=\S[^ ]*(, ?[\w ]+(=[^,]*)?)*"
)


@COMMANDS.on(" ".join(_SILENT_SIGNATURES))
def _silent(e: Engine, command: str) -> None:
    e.stream.arguments(_SILENT_SIGNATURES[command])


@COMMANDS.on(" ".join(_SYMBOLS))
def _symbol(e: Engine, command: str) -> None:
    e.write(_SYMBOLS[command])


@COMMANDS.on("and And AND sep")
def _separator(e: Engine, _: str) -> None:
    if e.sink.place:
        e.sink.parts[:] = ["".join(e.sink.parts).rstrip(), ", "]


@COMMANDS.on(_SPACES)
def _space(e: Engine, _: str) -> None:
    e.write(" ")


COMMANDS[" "] = COMMANDS["~ character"] = _space


@COMMANDS.on(" ".join(_ACCENTS))
def _accent(e: Engine, command: str) -> None:
    base = e.text(e.stream.argument()).replace("ı", "i").replace("ȷ", "j")
    e.write(unicodedata.normalize("NFC", base[0] + _ACCENTS[command] + base[1:]) if base else command)


@COMMANDS.on("ding")
def _dingbat(e: Engine, _: str) -> None:
    code = e.word()
    circled = re.fullmatch("1[7-9][0-9]|20[01]", code) and int(code) >= 172
    e.write(f"({(int(code) - 172) % 10 + 1})" if circled else _DINGBATS.get(code, "•"))


@COMMANDS.on("xspace")
def _xspace(e: Engine, _: str) -> None:
    following = e.stream.peek()
    if not following or following.kind != "text" or following.text[0] not in ".,;:!?'/)-]":
        e.write(" ")


@COMMANDS.on("par")
def _paragraph(e: Engine, _: str) -> None:
    e.write(" ")
    e.sink.end_paragraph()


@COMMANDS.on("bgroup begingroup egroup endgroup")
def _group(e: Engine, command: str) -> None:
    if command.startswith("b"):
        e.open("group")
    else:
        e.close("group")


@COMMANDS.on("href")
def _link(e: Engine, _: str) -> None:
    _options, target, content = e.stream.arguments("omm")
    address, text = e.string(target).replace("\\", ""), e.text(content)
    shown = (
        e.sink.kind == "reference"
        or not address.startswith("http")
        or address.partition("//")[2].rstrip("/") in text
    )
    e.write(text if shown or not text else f"{text} ({address})")


@COMMANDS.on("twocolumn")
def _two_columns(e: Engine, _: str) -> None:
    e.stream.push(e.stream.optional() or [])


@COMMANDS.on("vskip hskip kern penalty looseness vrule hrule")
def _glue(e: Engine, command: str) -> None:
    while e.stream.take(rf"\s*(?:width|height|depth)?{_GLUE}"):
        if not command.endswith("rule"):
            break
    if (
        (token := e.stream.peek())
        and token.kind == "command"
        and re.search("skip|width|height", token.text[2:])
    ):
        e.stream.next()


def _unknown_command(e: Engine, name: str) -> None:
    """Its arguments are read as text, unless they are plainly settings."""
    if opens_conditional(e, name):
        branch(e, False)  # as \newif leaves it
        return
    if e.stream.take(rf"(?=\s*=){_GLUE}|\s*=$|\s*-?[\d.]+(pt|em|ex|cm|mm|in)\b"):
        return
    e.stream.star()
    options, arguments = e.stream.optional(), []
    while e.stream.starts_group():
        arguments.append(e.stream.argument())
    if not (e.in_document or e.sink.kind != "paragraph" or e.sink.mode == "line"):
        return
    for n, content in enumerate(arguments):
        if not _SETTING.fullmatch(source_of(content).strip()):
            e.write(" " * bool(n))
            e.run(content)
    if options is None and not any(arguments) and "@" not in name and _stands_for_a_word(e):
        # It is defined where we cannot see, and a hole in the sentence would look like the author's.
        e.write(f"\\{name} ")
        e.sink.unreliable = True


def _stands_for_a_word(e: Engine) -> bool:
    following = source_of(e.stream.waiting[:-3:-1]).lstrip()
    if any(sink.kind in ("reference", "front") for sink in e.sinks):
        return False
    if e.sink.mode == "table":
        return following.startswith(("&", "\\\\"))
    return bool(e.sink.place) or following[:1].islower()


def _unknown_environment(e: Engine, name: str) -> None:
    e.stream.arguments(_BOXES.get(name.rstrip("*"), ""))
    if name not in _BOXES and e.stream.waiting[-1:] and e.stream.waiting[-1].is_("text", "["):
        title = e.stream.optional() or []
        if len(source_of(title)) > 4 and "=" not in source_of(title):
            e.stream.push([*title, e.token._replace(kind="text", text=": ")])
    if not name.startswith(("CJK", "otherlanguage", "small", "sloppypar")):
        set_apart(e)


COMMANDS["unknown command"], COMMANDS["unknown environment"] = _unknown_command, _unknown_environment
