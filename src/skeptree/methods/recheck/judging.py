"""Has the revision dealt with a finding? A reader searches the new draft, and a moderator checks any progress."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import Case, charge, ids_of
from skeptree.methods.job import Job
from skeptree.methods.labels import one_each
from skeptree.methods.recheck.changes import Changes
from skeptree.methods.recheck.listing import id_ranges, nearest_added, other_edits
from skeptree.methods.showing import Window, excerpts
from skeptree.methods.tasks import together
from skeptree.paper import Sentence
from skeptree.result import Finding

Status = Literal["resolved", "partly resolved", "open"]

STATUSES = """\
- resolved: the problem is gone, because what was lacking is now there, the error is corrected, or the claim at \
risk is withdrawn or narrowed everywhere that it was made.
- partly resolved: a change deals with part of it, or only admits it. Say what is left.
- open: nothing that changed deals with it. Rewording, a promise or text merely on the topic does not.
Only a change is progress: cite the changed sentences, or name the other edits."""

READ = """\
Role: the reviewer, reading a revision. The text above is the new draft, and each concern below was raised on \
the earlier one. Search all of it, with its tables, footnotes and appendices, and give each concern a status:
{statuses} For an open concern, cite where the problem still is.

New or reworded sentences: {added}.
{edits}

{concerns}"""

RULE = """\
Role: moderator. Each concern below was raised on an earlier draft. Judge by the excerpts of the new draft, \
above what anyone says of them, and give each concern a status:
{statuses}

<excerpts>
{excerpts}
</excerpts>
New or reworded sentences: {added}.
{edits}

{concerns}"""

_UNCHANGED = "No change in this draft could be cited for it."
_SMALL = (
    "The text that it quotes has not changed, and a model this small is easily satisfied, so check the rest."
)
_BATCH = 8


class Judgement(BaseModel):
    id: str
    evidence: list[str] = Field(description="1-4 ids from the new draft")
    edits: list[str] = Field(description="labels of the other edits that matter, such as e2")
    explanation: str = Field(description="for the authors, naming no edit by label")
    status: Status


class Progress(Reply):
    step = "progress"
    judgements: list[Judgement]


class ProgressRulings(Progress):
    step = "progress_rulings"


@dataclass
class Verdict:
    status: Status = "open"
    explanation: str = "It could not be judged against this draft."
    cited: list[Sentence] = field(default_factory=list)
    judged: bool = False


@dataclass
class _Hearing(Case):
    quoted_text_changed: bool = False
    readings: list[Judgement] = field(default_factory=list)
    verdict: Verdict = field(default_factory=Verdict)


async def judge(job: Job, changes: Changes, pairs: Sequence[tuple[Finding, Finding]]) -> list[Verdict]:
    """A verdict on each finding, given as it was and as carried into the new draft."""
    # A short context has no room for many concerns beside the paper.
    size = (
        1 if job.judge.facts.small else max(1, min(_BATCH, job.plan.batch, job.judge.facts.context // 6000))
    )
    batches = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    heard = await together(_Bench(job, changes, batch).hear() for batch in batches)
    return [verdict for verdicts in heard for verdict in verdicts]


class _Bench:
    """Hears a few findings together."""

    def __init__(self, job: Job, changes: Changes, pairs: Sequence[tuple[Finding, Finding]]) -> None:
        self.job, self.changes = job, changes
        self.added = {sentence.id for sentence in changes.added}
        self.edits = other_edits(job, changes, [was for was, _ in pairs])
        self.cases = [
            _Hearing(f"c{n}", now, quoted_text_changed=bool(changes.lost(was.evidence)))
            for n, (was, now) in enumerate(pairs, 1)
        ]

    async def hear(self) -> list[Verdict]:
        with self.job.attempt("recheck"):
            doubtful = self.cases if self.job.judge.facts.small else await self._read_all()
            if doubtful:
                await self._rule(doubtful)
        return [case.verdict for case in self.cases]

    async def _read_all(self) -> list[_Hearing]:
        """Settles those that no reader sees progress on, and returns the rest."""
        for reply in await together(map(self._read, self.job.windows)):
            for case in self.cases:
                case.readings.append(next(j for j in reply.judgements if j.id == case.label))
        doubtful = []
        for case in self.cases:
            if any(self._is_progress(reading) for reading in case.readings):
                doubtful.append(case)
            else:
                case.verdict = self._verdict(case, max(case.readings, key=lambda j: self._overlap(case, j)))
        return doubtful

    async def _read(self, window: Window) -> Progress:
        added = [sentence for sentence in window.sentences if sentence.id in self.added]
        return await self._ask(Progress, READ, self.cases, added, window=window)

    async def _rule(self, cases: list[_Hearing]) -> None:
        job = self.job
        cited = [s for case in cases for s in job.sentences_behind(case.concern.evidence)]
        cited += [s for case in cases for reading in case.readings for s in job.sentences(reading.evidence)]
        if job.judge.facts.small:  # it cannot search, so the closest changes are put before it
            cited += [s for case in cases for s in nearest_added(self.changes, case.concern)]
        text = excerpts(job.paper, cited)
        shown = [sentence for sentence in job.paper.sentences.values() if f"[{sentence.id}] " in text]
        added = [sentence for sentence in shown if sentence.id in self.added]
        reply = await self._ask(ProgressRulings, RULE, cases, added, text=text, ids=[s.id for s in shown])
        for case in cases:
            case.verdict = self._verdict(case, next(j for j in reply.judgements if j.id == case.label))

    async def _ask(
        self,
        reply: type[Progress],
        template: str,
        cases: list[_Hearing],
        added: list[Sentence],
        *,
        window: Window | None = None,
        text: str = "",
        ids: Sequence[str] = (),
    ) -> Progress:
        edits = [f"{label}: {edit}" for label, edit in self.edits.items()]
        task = template.format(
            statuses=STATUSES,
            excerpts=text,
            added=id_ranges(added),
            edits="\n".join(["Other edits:", *edits]) if edits else "There are no other edits.",
            concerns="\n\n".join(map(self._entry, cases)),
        )
        choices = {"id": [case.label for case in cases], "edits": list(self.edits), "evidence": ids}
        return await self.job.ask(
            reply,
            task,
            window=window,
            judge=True,
            check=lambda reply: one_each([case.label for case in cases], reply.judgements),
            doubt=self._doubt,
            choices={name: values for name, values in choices.items() if values},
            counts={
                "judgements": (len(cases), len(cases)),
                "evidence": (0, 4),
                "edits": (0, min(4, len(edits))),
            },
            max_tokens=300 + 300 * len(cases),
        )

    def _entry(self, case: _Hearing) -> str:
        lines = [charge(self.job, case)]
        lines += [f"Suggested fix: {case.concern.fix}"] if case.concern.fix else []
        lines += [
            f"Reader ({j.status}; cites {ids_of(self.job.sentences(j.evidence))}): {j.explanation}"
            for j in case.readings
            if j.evidence or j.edits
        ]
        return "\n".join(lines)

    def _doubt(self, reply: Progress) -> str | None:
        bare = [j.id for j in reply.judgements if j.status != "open" and not self._is_progress(j)]
        if bare:
            return f"Cite a new or reworded sentence or name an edit for {', '.join(bare)}, or leave it open."
        return self.job.unresolved(id for judgement in reply.judgements for id in judgement.evidence)

    def _is_progress(self, judgement: Judgement) -> bool:
        cites_change = any(sentence.id in self.added for sentence in self.job.sentences(judgement.evidence))
        return judgement.status != "open" and (cites_change or any(e in self.edits for e in judgement.edits))

    def _overlap(self, case: _Hearing, judgement: Judgement) -> tuple[bool, int]:
        """Of several parts of a long paper, the one that holds the problem has the most to say."""
        own = {sentence.id for sentence in self.job.sentences_behind(case.concern.evidence)}
        return bool(own & set(judgement.evidence)), len(judgement.evidence)

    def _verdict(self, case: _Hearing, judgement: Judgement) -> Verdict:
        status, explanation = judgement.status, self.job.prose(judgement.explanation)
        if status != "open" and not self._is_progress(judgement):
            status, explanation = "open", _UNCHANGED
        elif status == "resolved" and self.job.judge.facts.small and not case.quoted_text_changed:
            status, explanation = "partly resolved", f"{explanation} {_SMALL}"
        return Verdict(status, explanation, self.job.sentences(judgement.evidence), judged=True)
