"""One run over one paper: what every step needs, and what the steps have produced so far."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal

from skeptree.errors import StepFailed
from skeptree.llm import Model, Reply, Request, estimate_tokens
from skeptree.llm.request import R
from skeptree.methods.instructions import instructions_for
from skeptree.methods.plan import plan_for
from skeptree.methods.showing import Window, windows_of
from skeptree.packs import load_field, load_venue
from skeptree.packs.model import VenuePack
from skeptree.paper import Paper, Sentence
from skeptree.paper.search import Index
from skeptree.result import (
    DebateNode,
    Dismissed,
    Evidence,
    Finding,
    Gap,
    QuestionNode,
    Rechecked,
    ReferenceCheck,
    Skipped,
    WrittenReview,
)
from skeptree.runs import Journal, Listener, NodeChanged
from skeptree.runs.events import NodeState
from skeptree.settings import Settings

_SHAPE_TOKENS = 400  # the description of the reply that follows each task
_ID = re.compile(r"\bs\d+\b")
_IDS_IN_BRACKETS = re.compile(r" ?[\[(]\[?s\d+\]?(?:\s?(?:[,;–-]|and)\s?\[?s\d+\]?)*[\])]")


class Job:
    def __init__(
        self,
        paper: Paper,
        settings: Settings,
        raiser: Model,
        judge: Model,
        emit: Listener,
        family: tuple[type[Reply], ...] = (),
        journal: Journal | None = None,
    ) -> None:
        self.paper, self.settings, self.emit = paper, settings, emit
        self.raiser, self.judge = raiser, judge
        self.journal = journal or Journal()  # for answers that come from services, not models
        self.plan = plan_for(settings, small=raiser.facts.small, journal_format=self.journal.format)
        self.context = min(raiser.facts.context, judge.facts.context)
        self.windows = windows_of(paper, self.context)
        self.instructions = instructions_for(settings)
        self.family = family

        # Set by the survey.
        self.field = load_field(settings.field or "general")
        self.field_chosen_by: Literal["user", "model", "default"] = "user" if settings.field else "default"
        self.summary = ""
        self.strengths: list[str] = []
        self.stated: list[Sentence] = []  # where the authors admit a limitation

        self.findings: list[Finding] = []
        self.dismissed: list[Dismissed] = []
        self.questions: list[QuestionNode] = []
        self.debates: list[DebateNode] = []
        self.references: list[ReferenceCheck] = []
        self.rechecked: list[Rechecked] = []
        self.written: WrittenReview | None = None
        self.debated = 0
        self.gaps: list[Gap] = []
        self.skipped: list[Skipped] = []

    @property
    def venue(self) -> VenuePack:
        return load_venue(self.settings.venue or self.field.venue)

    async def ask(
        self,
        reply: type[R],
        task: str,
        *,
        window: Window | None = None,
        judge: bool = False,
        check: Callable[[R], str | None] | None = None,
        doubt: Callable[[R], str | None] | None = None,
        choices: Mapping[str, Sequence[str]] | None = None,
        counts: Mapping[str, tuple[int, int]] | None = None,
        images: tuple[bytes, ...] = (),
        max_tokens: int = 2000,
        temperature: float = 0.0,
        repeat: int = 0,
        closing: bool = False,
    ) -> R:
        """One call, which carries the paper if given a window. Raises StepFailed; see `attempt`."""
        pointers = {"evidence": window.ids} if window else {}
        model = self.judge if judge else self.raiser
        read = estimate_tokens(self.instructions + (window.text if window else "") + task) + _SHAPE_TOKENS
        request = Request(
            reply=reply,
            task=task,
            instructions=self.instructions,
            prefix=window.text if window else "",
            family=self.family if window else (),
            images=images,
            check=check,
            doubt=doubt,
            choices={**pointers, **(choices or {})},
            counts=counts or {},
            brief=self.plan.brief,
            max_tokens=min(max_tokens, max(model.facts.context - read, _SHAPE_TOKENS)),
            temperature=temperature,
            repeat=repeat,
            closing=closing,
        )
        return await model.ask(request)

    @contextmanager
    def attempt(self, step: str) -> Iterator[None]:
        """If a call inside fails for good, the rest of the block is left out and the review has a gap."""
        try:
            yield
        except StepFailed as failure:
            self.gap(step, str(failure))

    def gap(self, step: str, reason: str) -> None:
        self.gaps.append(Gap(step=step, reason=reason))

    def skip(self, step: str, reason: str) -> None:
        self.skipped.append(Skipped(step=step, reason=reason))

    def show(self, node: str, parent: str | None, label: str, state: NodeState) -> None:
        self.emit(NodeChanged(node, parent, label, state))

    def keep(self, concerns: Iterable[Finding]) -> None:
        """Files each concern under how it ended."""
        for concern in concerns:
            if isinstance(concern, Dismissed):
                self.dismissed.append(concern)
            else:
                self.findings.append(concern)

    def sentences(self, ids: Iterable[str]) -> list[Sentence]:
        """Those that the ids resolve to, each once."""
        known = self.paper.sentences
        return [known[id] for id in dict.fromkeys(id.strip("[] ").lower() for id in ids) if id in known]

    def evidence(self, ids: Iterable[str]) -> list[Evidence]:
        return [Evidence.of(self.paper, sentence) for sentence in self.sentences(ids)]

    def sentences_behind(self, evidence: Iterable[Evidence]) -> list[Sentence]:
        return [
            sentence
            for quote in evidence
            for sentence in self._by_passage.get(quote.passage, [])
            if sentence.start < quote.end and quote.start < sentence.end
        ]

    def unresolved(self, ids: Iterable[str]) -> str | None:
        """A complaint about ids that point nowhere, for `doubt`."""
        unknown = [id for id in ids if not self.sentences([id])]
        return (
            f"The paper has no such ids: {', '.join(unknown[:10])}. Give one id to an item."
            if unknown
            else None
        )

    def closest(self, query: str, count: int) -> list[Sentence]:
        return [self._searchable[position] for position in self._index.best(query, count)]

    def prose(self, text: str) -> str:
        """A model's text without the ids that it let slip, which mean nothing to a reader."""

        def ours(found: str) -> bool:
            return all(id in self.paper.sentences and id not in self._own_words for id in _ID.findall(found))

        def placed(match: re.Match[str]) -> str:
            return self.evidence([match[0]])[0].place if ours(match[0]) else match[0]

        text = _IDS_IN_BRACKETS.sub(lambda match: "" if ours(match[0]) else match[0], text)
        return _ID.sub(placed, text).strip()

    @cached_property
    def _own_words(self) -> set[str]:
        """Symbols of the paper, such as a state s1, that look like ids."""
        return {word for p in self.paper.passages for word in _ID.findall(re.sub(r"[_{}]", "", p.text))}

    @cached_property
    def _by_passage(self) -> dict[str, list[Sentence]]:
        grouped: dict[str, list[Sentence]] = {}
        for sentence in self.paper.sentences.values():
            grouped.setdefault(sentence.passage.id, []).append(sentence)
        return grouped

    @cached_property
    def _searchable(self) -> list[Sentence]:
        everything = list(self.paper.sentences.values())
        return [s for s in everything if s.passage.kind not in ("reference", "front")] or everything

    @cached_property
    def _index(self) -> Index:
        return Index([sentence.text for sentence in self._searchable])
