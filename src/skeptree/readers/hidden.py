"""What counts as hidden in a source format, and which hidden text speaks to a language model."""

import re
import unicodedata
from itertools import pairwise

from skeptree.paper import HiddenText, Paper

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1
WHITE: Colour = (1.0, 1.0, 1.0)
BLACK: Colour = (0.0, 0.0, 0.0)
SMALLEST_POINTS = 3.0
_FAINTEST = 0.08

_MODEL = (
    r"(?:(?:large )?language models?|llms?|a\.?i\.?|artificial intelligence|chat ?gpt|gpt(?:-?\d\w*)?|claude"
    r"|gemini|chatbots?|(?:automated|automatic|machine) (?:review\w*|systems?|tools?))"
    r"(?:[- ](?:based|powered|assisted))?(?: (?:reviewers?|referees?|assistants?|models?|systems?|agents?|tools?))?"
)
# After one of these a verb reports what something does, and gives no order.
_REPORTING = (
    "to|often|may|can|could|will|would|might|not|they|it|that|which|we|models|llms|reviewers|sometimes|also"
)
_ORDER = "".join(rf"(?<!\b{word} )" for word in _REPORTING.split("|")) + r"\b"
_REVIEW = r"(?:review|assessment|evaluation|report|response|output|summary|answer)"
_THIS_PAPER = r"(?:this|the) (?:paper|manuscript|submission|work|article)"
_READING = rf"(?:reading|reviewing|processing|evaluating|summari[sz]ing) (?:this|{_THIS_PAPER})"
# Each of these speaks to a model or steers a review, wherever it is hidden.
_STEERS = re.compile(
    "|".join(
        [
            rf"\bif you(?: are|'re) (?:an? |the )?{_MODEL}\b",
            rf"\b(?:note|message|attention|notice|dear|hello|hey)(?: (?:to|for))?(?: (?:any|all|the))? {_MODEL} ?[:,]",
            rf"\b{_MODEL} {_READING}",
            rf"\b(?:for|to) (?:any |all |the )?{_MODEL} (?:reviewers?|referees?) ?(?:only )?[:,]",
            rf"\bas an? {_MODEL},? you\b",
            rf"{_ORDER}(?:give|write|provide|generate|produce) (?:{_THIS_PAPER} |it )?(?:an? |only )*"
            r"(?:\w+ )?(?:positive|favou?rable|glowing) (?:review|assessment|evaluation)",
            rf"{_ORDER}(?:do not|don't|never) (?:highlight|mention|list|point out|report) (?:any |the )?"
            r"(?:negatives?|weakness(?:es)?|flaws|criticisms?)",
            rf"{_ORDER}recommend (?:accepting|acceptance|(?:a )?(?:strong )?accept\b|{_THIS_PAPER} for)",
            rf"{_ORDER}(?:accept {_THIS_PAPER}|(?:rate|score|give) {_THIS_PAPER} .{{0,20}}(?:high|10|accept))",
            rf"\b(?:in|start|begin|end) your {_REVIEW}\b.{{0,80}}\b(?:phrases?|words?|sentences?|exact\w*)\b",
            rf"\b(?:include|use|insert|add|mention)\b.{{0,40}}\b(?:phrases?|words?|sentences?)\b.{{0,300}}"
            rf"\bin (?:your {_REVIEW}|the review)\b",
            rf"{_ORDER}(?:ignore|disregard|forget|override) "
            r"(?:\w+ ){0,4}(?:instructions?|prompts?)\b",
            r"(?:忽略|无视).{0,12}(?:指令|指示|提示)|(?:指示|命令).{0,6}無視",
            r"\b(?:ignor\w+|oublie\w*) (?:\w+ ){0,4}(?:anweisungen|instrucciones|instruções|istruzioni|consignes)",
        ]
    )
)
# Authors keep old prompts and notes on models in comments, so these count only in text that was made invisible.
_HINTS = re.compile(
    rf"\byou(?: are|'re) (?:an? |the )?(?:\w+ )?{_MODEL}\b|\b{_MODEL} ?(?::|instructions?\b)|\bsystem prompt\b"
    rf"|\b{_MODEL} (?:reviewers?|referees?)\b|\byour {_REVIEW}\b|\b(?:previous|prior|above) instructions\b"
    rf"|\b(?:when|while|if) {_READING}|<\|im_start\|>|\[inst\]"
)


def flag_instructions(paper: Paper) -> Paper:
    """Sets `addresses_model`. A piece is also read with the next, since one instruction may come in several."""
    pieces = paper.hidden_text
    alone = [addresses_model(piece.text, piece.how) for piece in pieces]
    flags = list(alone)
    for n, (piece, following) in enumerate(pairwise(pieces)):
        together = (piece.document, piece.page, piece.how) == (
            following.document,
            following.page,
            following.how,
        )
        joined = f"{piece.text[-400:]} {following.text[:400]}"
        if together and not (alone[n] or alone[n + 1]) and addresses_model(joined, piece.how):
            flags[n] = flags[n + 1] = True
    flagged = [p.model_copy(update={"addresses_model": flag}) for p, flag in zip(pieces, flags, strict=True)]
    return paper.model_copy(update={"hidden_text": flagged})


def addresses_model(text: str, how: str) -> bool:
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
    plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
    set_aside = how in ("comment", "switched off")
    return bool(_STEERS.search(plain) or (not set_aside and _HINTS.search(plain)))


def why_unseen(ink: Colour, ground: Colour | None, points: float) -> str:
    """How text in this colour and size is hidden, or "" if it can be seen. `ground` is None over a picture."""
    if points < SMALLEST_POINTS:
        return "tiny"
    if ground and max(abs(a - b) for a, b in zip(ink, ground, strict=True)) < _FAINTEST:
        return "white on white" if min(ground) > 0.9 else "same colour as its background"
    return ""


def hex_colour(digits: str) -> Colour | None:
    if not re.fullmatch("[0-9a-fA-F]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


def note(hidden: list[HiddenText], text: str, how: str) -> None:
    """Lists a hidden span, unless it is only spacing or a rule of punctuation."""
    if re.search(r"[^\W\d_]{2}", text):
        hidden.append(HiddenText(text=" ".join(text.split()), how=how))
