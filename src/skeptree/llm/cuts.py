"""Notices a server that cuts long prompts and answers as if it had read them.

A low count of input tokens proves nothing: the tokenizer may be thrifty, or the server may leave out what it
had cached. So the prompt is sent again behind new words. Only a cut keeps the count from growing with them.
"""

import uuid
from dataclasses import replace

from skeptree.llm.backend import Prompt
from skeptree.llm.tokens import estimate_tokens, text_of

PADDING = 200  # words, of a token each
SMALLEST_CUT = 200  # tokens; no context is so small that a cut would leave fewer
TOLERANCE = 0.85


class CutWatch:
    def __init__(self) -> None:
        self._thrift = 1.0  # this server's tokens to our estimate, once known
        self._fits = 0.0  # the longest prompt known to fit, by our estimate

    def suspects(self, prompt: Prompt, read: int) -> bool:
        text = text_of(prompt)
        estimate = estimate_tokens(text)
        usual = min(self._thrift * estimate, max(len(text) / 4, estimate / 2))
        return estimate > self._fits and SMALLEST_CUT <= read < TOLERANCE * usual

    def probe(self, prompt: Prompt) -> Prompt:
        padded = f"{uuid.uuid4()}{' the' * PADDING}\n{prompt.instructions}"
        return replace(prompt, instructions=padded, max_tokens=16)

    def confirms(self, prompt: Prompt, read: int, read_of_probe: int) -> bool:
        text, growth = text_of(prompt), read_of_probe - read
        if growth < 0.75 * PADDING or read_of_probe < min(len(text.split()), len(text) / 4) * TOLERANCE:
            return True
        estimate = estimate_tokens(text)
        self._thrift = min(1.0, (read_of_probe - PADDING) / estimate)
        # If cached tokens are left out, every count is low, and each longer task would cost a probe.
        self._fits = max(self._fits, estimate * (1.25 if growth > 2 * PADDING else 1))
        return False
