"""Cuts a passage into the pieces that can be quoted."""

import re

# A citation or footnote after the stop.
_RAISED_MARK = r"(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,⁻– ]{0,30}?|\^\w+|\^\{[^}]{1,40}\})?"
_END = re.compile(rf"""[.!?]["'”’)\]]*{_RAISED_MARK}(?=\s+["'“‘(\[$]?(\w))|[。！？]|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|e\.g|i\.e|cf|vs|viz|resp|approx|ca|figs?|tab|eqs?|eqn|secs?|sect|app|refs?|nos?|vol|pp?"
    r"|thm|def|prop|alg|ch|suppl|dr|prof|mr|mrs|ms|st|inc|u\.s|w\.r\.t|i\.i\.d)|(?<![^\s(.])(?-i:[A-Z]))$",
    re.IGNORECASE,
)
_MATHEMATICS = re.compile(r"\$\$.+?\$\$|\$(?=\S)[^$\n]{1,400}?(?<=\S)\$(?!\d)", re.DOTALL)
_LONGEST = 1200
_SHORTEST = 12  # "Proof." or "2." is no use as a quote, so it joins what follows


def sentence_ranges(text: str, kind: str = "paragraph") -> list[tuple[int, int]]:
    """Character ranges that cover all of `text` but its white space, in order."""
    if kind == "table":
        cuts = [match.end() for match in re.finditer("\n", text)]
    elif kind in ("equation", "reference", "code", "front"):
        cuts = []
    else:
        cuts = _sentence_ends(text)
    cuts = _with_long_pieces_cut(text, cuts)
    ranges = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            ranges.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return ranges


def _with_long_pieces_cut(text: str, cuts: list[int]) -> list[int]:
    """A listing can run for pages without a stop, and every piece must fit a small context."""
    added = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        while end - start > _LONGEST:
            start = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST) + 1 or start + _LONGEST
            added.append(start)
    return sorted(cuts + added)


def _sentence_ends(text: str) -> list[int]:
    masked = _MATHEMATICS.sub(lambda match: "X" * len(match[0]), text)
    ends = [0]
    for match in _END.finditer(masked):
        goes_on = match[1] and (
            match[1].islower() or _ABBREVIATION.search(masked[max(0, match.start() - 8) : match.start()])
        )
        if not goes_on and match.end() - ends[-1] >= _SHORTEST:
            ends.append(match.end())
    return ends[1:]
