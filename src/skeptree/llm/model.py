"""A model as the methods see it: a request goes in, and a validated, journalled reply comes out."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from typing import Any

from skeptree.errors import StepFailed
from skeptree.llm.account import Account
from skeptree.llm.backend import Backend, Completion, Prompt
from skeptree.llm.parsing import Unusable, parse, validate
from skeptree.llm.request import R, Request
from skeptree.llm.schema import exact_schema, shape, shared_schema
from skeptree.llm.sender import Sender
from skeptree.llm.tokens import estimate_tokens, text_of
from skeptree.result import Usage

ATTEMPTS = 3
LONGEST_COMPLAINT = 1500  # characters


class Model:
    def __init__(self, backend: Backend, sender: Sender, account: Account) -> None:
        self.facts = backend.facts
        self._identity = backend.identity
        self._sender, self._account = sender, account
        self._in_flight: dict[str, asyncio.Task[Any]] = {}
        self._counted: set[str] = set()

    async def ask(self, request: Request[R]) -> R:
        """Raises `StepFailed` if this request cannot be answered, and `ModelError` if none can."""
        prompt = _prompt(request)
        key = self._key(vars(prompt))
        if entry := self._account.journal.get(key):
            try:
                reply = validate(entry.reply, request)
            except Unusable:
                pass  # stored under laxer rules, so it is asked for again
            else:
                self._replay(key, entry.usage)
                return reply
        fields = await self._shared(key, lambda: self._answer(key, request, prompt))
        try:
            return validate(fields, request)
        except Unusable as problem:  # an identical request with other checks made the call
            raise StepFailed(f"The reply of {self.facts.name} could not be used. {problem}") from None

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (text, continuation): the continuation's mean negative log-likelihood."""
        if not self.facts.likelihoods:
            raise StepFailed(f"{self.facts.name} gives no prompt likelihoods.")
        key = self._key("losses", list(pairs))
        return await self._scores("losses", key, len(pairs), lambda: self._sender.losses(pairs))

    async def attention(self, passages: Sequence[str], query: str) -> list[float]:
        """For each passage: how much the model attends to it while it reads the query after them all."""
        if not self.facts.attention:
            raise StepFailed(f"{self.facts.name} does not show its attention.")
        key = self._key("attention", list(passages), query)
        return await self._scores(
            "attention", key, len(passages), lambda: self._sender.attention(passages, query)
        )

    async def _scores(
        self, step: str, key: str, count: int, measure: Callable[[], Awaitable[tuple[list[float], Usage]]]
    ) -> list[float]:
        async def measured() -> list[float]:
            scores, usage = await measure()
            self._store(key, step, scores, usage)
            return scores

        entry = self._account.journal.get(key)
        if entry and isinstance(entry.reply, list) and len(entry.reply) == count:
            self._replay(key, entry.usage)
            return list(entry.reply)
        return list(await self._shared(key, measured)) if count else []

    def _key(self, *parts: object) -> str:
        whole = json.dumps([self._identity, *parts], default=lambda image: hashlib.sha256(image).hexdigest())
        return hashlib.sha256(whole.encode()).hexdigest()

    def _replay(self, key: str, usage: Usage) -> None:
        if key not in self._counted:
            self._counted.add(key)
            self._account.replay(usage)

    async def _shared(self, key: str, work: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
        """One call serves all who ask, and goes on to the journal even if they stop waiting."""
        if self._account.fatal:
            raise self._account.fatal
        if key not in self._in_flight:
            self._in_flight[key] = self._account.start(work())
            self._in_flight[key].add_done_callback(lambda _: self._in_flight.pop(key))
        task = self._in_flight[key]
        await asyncio.wait([task])
        if task.cancelled() and self._account.fatal:
            raise self._account.fatal
        return task.result()

    async def _answer(self, key: str, request: Request[R], prompt: Prompt) -> Any:
        spent, complaint, attempts = Usage(), "", 0
        usable: R | None = None
        while attempts < ATTEMPTS:
            try:
                completion = await self._sender.complete(prompt, request.closing)
            except StepFailed:
                if usable is None:
                    raise
                break
            spent += completion.usage
            doubted = usable is not None
            try:
                usable = _read(completion, request)
            except Unusable as problem:
                complaint, attempts = str(problem), attempts + 1
            else:
                complaint = (request.doubt and request.doubt(usable)) or ""
            if doubted or not complaint:
                break
            prompt = self._again(prompt, request, complaint, completion.cut_short)
        if usable is None:
            raise StepFailed(f"{self.facts.name} gave {ATTEMPTS} unusable replies. The last: {complaint}")
        fields = usable.model_dump(mode="json")
        self._store(key, request.reply.step, fields, spent)
        return fields

    def _again(self, prompt: Prompt, request: Request[R], complaint: str, cut_short: bool) -> Prompt:
        """Only the end changes, so the cached prefix still serves."""
        task = f"{_task(request)}\n\nYour last reply could not be used. {complaint[:LONGEST_COMPLAINT]}"
        room = prompt.max_tokens
        if cut_short:
            room = max(room, min(2 * room, self.facts.context - estimate_tokens(text_of(prompt))))
        return replace(prompt, task=task, max_tokens=room, cuts=prompt.cuts + cut_short)

    def _store(self, key: str, step: str, reply: Any, usage: Usage) -> None:
        self._account.journal.put(key, step, reply, usage)
        self._counted.add(key)


def _read(completion: Completion, request: Request[R]) -> R:
    if completion.refused:
        raise Unusable("It was a refusal. The task is only to review a scientific paper.")
    if completion.cut_short:
        raise Unusable("It was too long, and was cut off.")
    return parse(completion.text, request)


def _task(request: Request[Any]) -> str:
    return f"{request.task}\n\n{shape(request)}"


def _prompt(request: Request[Any]) -> Prompt:
    return Prompt(
        instructions=request.instructions,
        prefix=request.prefix,
        task=_task(request),
        schema=exact_schema(request),
        shared_schema=shared_schema(request),
        max_tokens=request.max_tokens,
        temperature=request.temperature,
        images=request.images,
        brief=request.brief,
        repeat=request.repeat,
    )
