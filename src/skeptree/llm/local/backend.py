"""The embedded model as a `Backend`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from skeptree.errors import InputError, StepFailed
from skeptree.llm.backend import Backend, Completion, Facts, Prompt
from skeptree.llm.local.branches import Branch, Scoring, Watching, Writing
from skeptree.llm.local.engine import Engine
from skeptree.llm.local.hardware import chosen_precision, hardware_for
from skeptree.llm.local.host import Host
from skeptree.llm.local.source import Source
from skeptree.llm.local.vocabulary import Vocabulary
from skeptree.result import Usage
from skeptree.runs.events import Listener, Note

_USUAL_CONTEXT = 32_768  # beyond this, windows are quicker and need less memory
_SMALL = 6.5e9  # parameters; "7B" models start at 6.7
_CALLS_AT_ONCE = 64  # more than the engine runs, so that it can pick those whose paper it holds
_LONG_READ = 2000  # tokens


class LocalBackend(Backend):
    def __init__(self, name: str, context: int | None, emit: Listener) -> None:
        self._precision = chosen_precision()
        self._source, self._emit = Source(name), emit
        self._hardware = hardware_for(self._source.parameters, self._precision)
        self._host: Host | None = None
        self._announced: set[str] = set()
        longest = getattr(self._source.config.get_text_config(), "max_position_embeddings", None)
        if context and longest and context > longest:
            raise InputError(
                f"{self._source.name} reads at most {longest} tokens, and --context is {context}."
            )
        self.facts = Facts(
            name=self._source.name,
            context=context or min(longest or _USUAL_CONTEXT, _USUAL_CONTEXT),
            destination=None,
            concurrency=_CALLS_AT_ONCE,
            small=self._source.parameters < _SMALL,
            likelihoods=True,
            attention=self._source.packable,
        )

    @property
    def identity(self) -> str:
        return f"{self.facts.name}@{self._source.version}/{self._precision}"

    async def complete(self, prompt: Prompt) -> Completion:
        engine, vocabulary = await self._loaded()
        branch = Writing(vocabulary, prompt, self.facts.context)
        self._require_room(branch)
        if prompt.prefix not in self._announced and (length := len(branch.shared[-1])) > _LONG_READ:
            self._announced.add(prompt.prefix)
            wait = " On a CPU that takes minutes." if self._hardware.device == "cpu" else ""
            self._emit(Note(f"The model is reading {length:,} tokens of the paper.{wait}"))
        cached = await asyncio.wrap_future(engine.submit(branch))
        usage = Usage(
            calls=1,
            input_tokens=branch.prompt_length,
            cached_tokens=cached,
            output_tokens=len(branch.written),
        )
        return Completion(branch.text, usage, cut_short=not branch.finished)

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[float], Usage]:
        engine, vocabulary = await self._loaded()
        branches = [Scoring(vocabulary, text, continuation) for text, continuation in pairs]
        usage = await self._read(engine, branches)
        return [branch.loss for branch in branches], usage

    async def attention(self, passages: Sequence[str], query: str) -> tuple[list[float], Usage]:
        engine, vocabulary = await self._loaded()
        branch = Watching(vocabulary, passages, query)
        usage = await self._read(engine, [branch])
        return branch.attention.mean(0).tolist(), usage

    async def _read(self, engine: Engine, branches: Sequence[Branch]) -> Usage:
        for branch in branches:
            self._require_room(branch)
        cached = await asyncio.gather(*(asyncio.wrap_future(engine.submit(branch)) for branch in branches))
        return Usage(
            calls=1, input_tokens=sum(branch.length for branch in branches), cached_tokens=sum(cached)
        )

    async def close(self) -> None:
        if host := self._host:
            self._host = None
            await asyncio.to_thread(host.leave)

    async def _loaded(self) -> tuple[Engine, Vocabulary]:
        loop = asyncio.get_running_loop()

        def say(text: str) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._emit, Note(text))

        self._host = self._host or Host.join(self._source, self._hardware, self.facts.context, say)
        return await asyncio.wrap_future(self._host.ready)

    def _require_room(self, branch: Branch) -> None:
        if branch.length >= self.facts.context:
            raise StepFailed(
                f"The prompt has {branch.length} tokens, and {self.facts.name} reads {self.facts.context} at once."
            )
