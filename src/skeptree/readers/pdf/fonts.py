"""What a font's name says about it, and about the characters that it maps wrongly."""

import re
import unicodedata
from functools import lru_cache

from skeptree.readers.pdf.model import Font, Page, Word

UNKNOWN = "\ufffd"

_SUBSET = re.compile(r"^(?:[A-Z]{6}(?:\+|[^\x00-\x7f]+))+")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|semib|-medi(?!um)|[-.]bd)|^(CM|SF|EC)\w{0,2}(BX|B\d|SX|RB)|\.BI?(\+|$)|[_-]BI?$"
    r"|^Lin\w+[TO][BZ]I?$|^r?[tp]xb"
)
_ITALIC = re.compile(r"(?i:ital|obli|slant)|It$|^(CM|SF|EC)\w{0,2}(TI|SL|BI)|[._-]B?I(\+|$)|^Lin\w+[TO]B?I$")
_MATHS = re.compile(
    r"(?i:math|symbol|StandardSym)|^(CM(MI|B?SY|EX)|MS[AB]M|MT2?(MI|SY|EX)|RMTMI|EU[FSR]M|rsfs|r?n?[tp]x(mi|sy|ex))"
)
_MONO = re.compile(r"(?i:mono|courier|consol|NimbusMon|menlo|typewriter)|^(CM|SF|EC)\w?TT|xtt")
_OPAQUE = re.compile(r"^$|^Adv|^(CIDFont\+)?[A-Z]{1,2}\d+(_\d+)?$|^TT[0-9A-F]{3}|^MSTT|^Type3|^font\d", re.I)
_PI = re.compile(r"Math\w*-?Pi|AdvPi|Greek|MathPack", re.I)
_BLOCK = re.compile(r"\+[0-9a-f]{2}$")  # "Name+fb" holds the ligatures of "Name", under their right codes
_FLAG_ITALIC, _FLAG_BOLD = 0x40, 0x40000


def _table(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


# TeX's encodings, by character code. Publishers' fonts copy them under other names.
_TEX_SYMBOLS = _table(0, "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ") | _table(
    91, "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶"
)
_TEX_ITALIC = (
    _table(0, "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ") | _table(58, ".,</>⋆∂") | {96: "ℓ", 126: "\u20d7"}
)
_TEX_LARGE = (
    _table(0, "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐⎝⎠⎜⎟")
    | _table(80, "∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√")
    | _table(0xF8EB, "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")  # Adobe's private codes for the parts of tall brackets
)
_AMS_SYMBOLS = {3: "□", 4: "■", 44: "≜", 46: "≲", 38: "≳", 54: "⩽", 62: "⩾", 88: "✓"}
_TEX_TEXT = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl"], 27)) | _table(16, "“”„«»–—")
_TEX_TEXT |= dict(enumerate(["ff", "fi", "fl", "ffi", "ffl"], 11)) | {136: "•"}
_PUBLISHER_SIGNS = {ord(a): b for a, b in zip("¼þðÞ½\x8a", "=+()[]", strict=True)}
_ADOBE_SYMBOL = (
    _table(
        32, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    )
    | _table(161, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…")
    | {206: "∈", 213: "∏", 214: "√", 215: "⋅", 229: "∑", 242: "∫"}
)
GREEK = {code: letter for code, letter in _ADOBE_SYMBOL.items() if chr(code).isalpha() and code < 128}
_WORD_SYMBOL = {0xF000 + code: character for code, character in _ADOBE_SYMBOL.items()}

# A name, its encoding, and whether its characters are raw codes even where the PDF claims to map them.
_ENCODINGS: list[tuple[str, dict[int, str], bool]] = [
    (r"^(AdvP4C4E74|TeX_CM_Maths_Symbols|AdvMacMthSy)", _TEX_SYMBOLS | _PUBLISHER_SIGNS, True),
    (r"^(AdvP4C4E51|TeX_CM_Maths_Italic)", _TEX_ITALIC, True),
    (r"^(AdvP4C4E46|TeX_CM_Maths_Extension)", _TEX_LARGE, True),
    (r"^MT2?SY", _TEX_SYMBOLS | {67: "+", 68: "=", 73: ";", 87: ":"}, True),
    (r"^(MT2MI|RMTMI|MTMI)", _TEX_ITALIC | {46: "(", 47: ")", 0x152: "[", 140: "[", 141: "]"}, True),
    (r"^(CMEX|LMMathExtension|n?[tp]xex|MT2?EX)", _TEX_LARGE, True),
    (r"^(CMB?SY|LMMathSymbols|n?[tp]xsy$)", _TEX_SYMBOLS, False),
    (r"^(CMMI|LMMathItalic|r?n?[tp]xmi$)", _TEX_ITALIC, False),
    (r"^MSAM", _AMS_SYMBOLS, False),
    (r"^Symbol", _WORD_SYMBOL, False),
    (r"^Wingdings", {0xF0A7: "▪", 0xF0FC: "✓", 0xF0FB: "✗", 0xF0D8: "•", 0xF0E0: "→"}, False),
    (r"^$|^(CM|SF|EC)[A-Z]+\d|^F\d+$", _TEX_TEXT, False),
]
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNPRINTED = dict.fromkeys([0x200B, 0x2060, 0xFEFF, *range(0x202A, 0x202F), *range(0xE0000, 0xE0080)], "")
_PLAIN = _LIGATURES | _UNPRINTED | {0xAD: "-", 0x2010: "-", 0x2011: "-"}


def describe_font(raw_name: str, flags: int) -> Font:
    name = _SUBSET.sub("", raw_name)
    return Font(
        name,
        bold=bool(_BOLD.search(name) or flags & _FLAG_BOLD),
        italic=bool(_ITALIC.search(name) or flags & _FLAG_ITALIC),
        maths=bool(_MATHS.search(name) or _encoding(name)[1]),
        mono=bool(_MONO.search(name)),
        opaque=bool(_OPAQUE.search(name)),
    )


@lru_cache(maxsize=512)
def _encoding(name: str) -> tuple[dict[int, str], bool]:
    return next(((table, raw) for pattern, table, raw in _ENCODINGS if re.search(pattern, name)), ({}, False))


def decode(code: int, unmapped: bool, font: Font) -> str:
    """The character that a glyph shows, or UNKNOWN."""
    table, raw = _encoding(font.name)
    meaningless = code < 32 or 0x7F <= code < 0xA0 or 0xE000 <= code < 0xF900 or 0xFFFD <= code <= 0xFFFF
    if code in table and (raw or unmapped or meaningless):
        return table[code]
    if meaningless or code > 0x10FFFF:
        return UNKNOWN
    if unmapped and not (
        code < 0x7F and (table or not font.name)
    ):  # bitmap and TeX fonts keep ASCII in place
        return UNKNOWN
    return _PLAIN.get(code, chr(code))


def doubt_symbol_fonts(pages: list[Page]) -> None:
    _doubt([word for page in pages for word in page.words if word.font.name])
    for page in pages:  # bitmap fonts have no names, and can be told apart only within a page
        _doubt([word for word in page.words if not word.font.name])


def _doubt(words: list[Word]) -> None:
    """Deals with fonts that draw symbols under the codes of letters, as in "p 5 .05" for "p = .05"."""
    spelling = {
        word.font.name or word.font.serial for word in words if len(word.text) >= 3 and word.text.isalpha()
    }
    symbols = [word for word in words if (word.font.name or word.font.serial) not in spelling]
    greek = {word.font.name for word in symbols if word.font.opaque and word.text in tuple("βχημρ")}
    for word in symbols:
        font = word.font
        if font.name in greek and not font.maths:
            word.text = word.text.translate(GREEK)
        elif (font.opaque or font.maths) and (repaired := word.text.translate(_PUBLISHER_SIGNS)) != word.text:
            word.text, word.doubtful = repaired, True
        elif _PI.search(font.name):
            word.doubtful |= word.text.isascii()
        elif font.opaque and not font.maths and not _BLOCK.search(font.name):
            word.doubtful |= bool(re.search(r"[A-Za-z¡-¯]|^[,.;:#$!]$", word.text))
