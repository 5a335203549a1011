"""Text to tokens, in the model's chat format. Only the format itself may use the model's control tokens."""

import json
import re
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any

import llguidance.hf
import numpy as np
from jinja2 import TemplateError
from tokenizers import Tokenizer

from skeptree.errors import ModelError
from skeptree.llm.local.segments import Tokens

_SYSTEM, _USER = "SYSTEMTEXT", "USERTEXT"
_SOME_DAY = datetime(2026, 1, 1)  # some formats print the date, and an answer must not depend on it
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_CONTROL_TOKEN = re.compile(r"<.+>|\[.+\]")
_SHARED_PARAGRAPHS = 3


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int) -> None:
        if not tokenizer.chat_template:
            raise ModelError("The model has no chat template. Choose its instruction-tuned version.")
        self._plain = _without_control_tokens(tokenizer.backend_tokenizer)
        self._frame = [tuple(tokenizer.encode(text, add_special_tokens=False)) for text in _frame(tokenizer)]
        first = tokenizer.encode("a")[0]
        self._start: Tokens = (first,) if first == tokenizer.bos_token_id else ()
        self._blank: Tokens = (tokenizer.eos_token_id,)
        self.constrained = llguidance.hf.from_tokenizer(
            tokenizer, n_vocab=max(size, len(tokenizer)), slices=llguidance.LLTokenizer.json_slices()
        )
        self.pieces = [self.constrained.decode_bytes([token]) for token in range(self.constrained.vocab_size)]
        self.opens_with_quote = np.array([piece.startswith(b'"') for piece in self.pieces])
        self.has_comma = np.array([b"," in piece for piece in self.pieces])
        self._recent = lru_cache(maxsize=8)(self.encode)

    def chat(self, instructions: str, prefix: str, task: str) -> list[Tokens]:
        """The instructions, the prefix if there is one, and the task up to where the reply starts."""
        before, between, after = self._frame
        paper = [self._recent(f"{prefix}\n\n")] if prefix else []
        return [before + self._recent(instructions) + between, *paper, self.encode(task) + after]

    def paragraphs(self, text: str) -> list[Tokens]:
        """Bare text, cut after its first few paragraphs so that texts which open alike can share them."""
        encoded = self._plain.encode(_encodable(text), add_special_tokens=False)
        starts = [match.end() for match in re.finditer(r"\n\n+(?=.)", text)][:_SHARED_PARAGRAPHS]
        cuts = [len(self._start) + cut for start in starts if (cut := encoded.char_to_token(start))]
        tokens = (*self._start, *encoded.ids) or self._blank
        return [tokens[start:end] for start, end in pairwise([0, *cuts, len(tokens)])]

    def continuation(self, text: str, continuation: str) -> Tokens:
        """Encoded after the text where possible, since some tokenizers put a space before whatever they get."""
        end = text[-40:]
        alone, joined = self.encode(end), self.encode(end + continuation)
        return joined[len(alone) :] if joined[: len(alone)] == alone else self.encode(continuation)

    def encode(self, text: str) -> Tokens:
        return tuple(self._plain.encode(_encodable(text), add_special_tokens=False).ids)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _without_control_tokens(tokenizer: Tokenizer) -> Tokenizer:
    spec = json.loads(tokenizer.to_str())
    spec["added_tokens"] = [
        token
        for token in spec["added_tokens"]
        if not token["special"] and not _CONTROL_TOKEN.fullmatch(token["content"])
    ]
    # What remains keeps its id only if the model proper knows it.
    spec["added_tokens"] = [
        t for t in spec["added_tokens"] if tokenizer.model.token_to_id(t["content"]) is not None
    ]
    return Tokenizer.from_str(json.dumps({**spec, "truncation": None, "padding": None}))


def _frame(tokenizer: Any) -> list[str]:
    """What the chat format puts before the instructions, between them and the request, and after it."""
    template = _TODAY.sub(lambda call: json.dumps(_SOME_DAY.strftime(call[2])), tokenizer.get_chat_template())
    with_system = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": _USER}]
    for messages in (with_system, [{"role": "user", "content": f"{_SYSTEM}\n\n{_USER}"}]):
        try:
            text = tokenizer.apply_chat_template(
                messages,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                chat_template=template,
            )
        except TemplateError:
            continue
        if text.rstrip().endswith("<think>"):  # a model that always thinks
            text += "\n</think>\n\n"
        if len(parts := re.split(f"{_SYSTEM}|{_USER}", text)) == 3:
            return parts
    raise ModelError("The model's chat template does not take a plain message from the user.")
