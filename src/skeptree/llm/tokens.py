"""Token counts without a tokenizer: a fair guess, and a generous one for caps."""

from skeptree.llm.backend import Prompt

ASSUMED_CONTEXT = 128_000
REASONING_TOKENS = 8000
IMAGE_TOKENS = 5000  # more than any provider charges for a page
CHAT_TEMPLATE_TOKENS = 300

_DIGITS_AND_SIGNS = bytes(byte for byte in range(33, 127) if not chr(byte).isalpha())


def estimate_tokens(text: str) -> int:
    """Prose takes about a token for five letters; digits, signs and other scripts take far more."""
    plain = text.encode("ascii", "ignore")
    prose = len(plain.translate(None, _DIGITS_AND_SIGNS))
    other_bytes = len(text.encode("utf-8", "replace")) - len(plain)
    return round(prose / 5.2 + (len(plain) - prose) * 0.8 + other_bytes / 3.5)


def most_tokens(text: str) -> int:
    """What a cap sets aside for the text. Tokenizers differ by up to a half."""
    return int(1.5 * max(estimate_tokens(text), len(text) / 4)) + CHAT_TEMPLATE_TOKENS


def room_to_reason(prompt: Prompt, context: int) -> int:
    """The limit on output for a model that thinks before it answers."""
    wanted = prompt.max_tokens + (REASONING_TOKENS << prompt.cuts)
    return max(prompt.max_tokens, min(wanted, context - most_tokens(text_of(prompt))))


def text_of(prompt: Prompt) -> str:
    return "\n\n".join(filter(None, (prompt.instructions, prompt.prefix, prompt.task)))
