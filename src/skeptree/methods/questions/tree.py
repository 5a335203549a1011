"""Grows the tree, answers it from the leaves up, and draws concerns from the answers."""

from collections.abc import Sequence

from skeptree.methods.concerns.raising import as_findings, ask_for_concerns, guidance
from skeptree.methods.job import Job
from skeptree.methods.questions.chunks import Chunks
from skeptree.methods.questions.decompose import ROOT, decompose, decompose_siblings
from skeptree.methods.questions.leaves import answer_leaves
from skeptree.methods.questions.synthesis import answers_of, synthesise
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.paper.search import Index
from skeptree.result import Finding, QuestionNode
from skeptree.runs.events import NodeState

SOURCE = "questions"
COMMENTS = """\
Role: programme committee. An inquiry into the paper reached the answers below. Turn them into the points \
that its reviewers would raise, at most {most}, the gravest first. Check each against the paper, and overrule \
an answer that the paper contradicts. Reviewers come from neighbouring specialities as well as this one, and \
object to more than errors, so consider each of these:
- The gain over the closest work is small or unclear, or the need for it is not shown.
- A comparison, ablation or kind of test case that the claims need is absent. Name it.
- A design choice or assumption is not justified, or its effect on the results is not examined.
- It is not shown why the approach works, or when it fails.
- A step, term or result cannot be followed as written. Say what must be explained.
- Use in practice is not shown, or has a cost or a precondition that is not weighed.
{guidance}

{answers}"""


class Tree:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._chunks = Chunks(job) if job.plan.retrieve else None
        self._root = QuestionNode(id="q", question=ROOT)

    async def plant(self) -> None:
        """The first questions need only the outline, so they can be asked while the paper is first read."""
        self._job.show(SOURCE, None, "Question tree", "working")
        with self._job.attempt("planning the questions"):
            self._job.questions = self._add(self._root, await decompose(self._job, ROOT, 0))

    async def raise_concerns(self) -> list[Finding]:
        job = self._job
        await self._answer(self._root, job.questions, 1)
        if not any(node.answer for node in job.questions):
            return []
        most = max(job.plan.comments // len(job.windows), 2)
        parts = await together(self._comments(window, most) for window in job.windows)
        concerns = [concern for part in parts for concern in part]
        _trace(concerns, job.questions)
        return concerns

    async def _answer(self, parent: QuestionNode, nodes: Sequence[QuestionNode], depth: int) -> None:
        if depth < len(self._job.plan.widths):
            await together(self._split(parent, group, depth) for group in self._job.plan.sharing_calls(nodes))
        elif nodes:
            await answer_leaves(self._job, nodes, self._chunks)
            for node in nodes:
                self._show(parent, node, "done" if node.answer else "failed")

    async def _split(self, parent: QuestionNode, nodes: Sequence[QuestionNode], depth: int) -> None:
        with self._job.attempt(f"splitting question {', '.join(node.id for node in nodes)}"):
            for node, children in zip(nodes, await decompose_siblings(self._job, nodes, depth), strict=True):
                self._add(node, children)
        await together(self._branch(parent, node, depth) for node in nodes)

    async def _branch(self, parent: QuestionNode, node: QuestionNode, depth: int) -> None:
        job = self._job
        if node.children:
            await self._answer(node, node.children, depth + 1)
            with job.attempt(f"question {node.id}"):
                await self._conclude(node, depth)
        else:
            await answer_leaves(job, [node], self._chunks)
        self._show(parent, node, "done" if node.answer else "failed")

    async def _conclude(self, node: QuestionNode, depth: int) -> None:
        plan = self._job.plan
        cap = plan.widths[depth] + plan.follow_ups
        rounds = plan.follow_up_rounds
        while any(child.answer for child in node.children):
            follow_ups = await synthesise(self._job, node, cap - len(node.children) if rounds else 0)
            if not follow_ups:
                return
            rounds -= 1
            await self._answer(node, self._add(node, follow_ups, follow_up=True), depth + 1)

    async def _comments(self, window: Window, most: int) -> list[Finding]:
        job = self._job
        task = COMMENTS.format(most=most, guidance=guidance(job), answers=answers_of(job, job.questions))
        with job.attempt("concerns from the questions"):
            reply = await ask_for_concerns(job, task, window, most=most)
            return as_findings(job, reply.concerns, SOURCE, str(window.number))
        return []

    def _add(
        self, parent: QuestionNode, questions: Sequence[str], *, follow_up: bool = False
    ) -> list[QuestionNode]:
        stem = "q" if parent is self._root else f"{parent.id}."
        added = [
            QuestionNode(id=f"{stem}{number}", question=question, follow_up=follow_up)
            for number, question in enumerate(questions, len(parent.children) + 1)
        ]
        parent.children += added
        for node in added:
            self._show(parent, node, "working")
        return added

    def _show(self, parent: QuestionNode, node: QuestionNode, state: NodeState) -> None:
        self._job.show(node.id, SOURCE if parent is self._root else parent.id, node.question, state)


def flattened(nodes: Sequence[QuestionNode]) -> list[QuestionNode]:
    return [each for node in nodes for each in (node, *flattened(node.children))]


def _trace(concerns: Sequence[Finding], questions: Sequence[QuestionNode]) -> None:
    """Credits each concern to the question whose answer shares most of its quotes, then of its words."""
    answered = [node for node in flattened(questions) if node.answer]
    index = Index([f"{node.question} {node.answer}" for node in answered])
    for concern in concerns:
        shared = [sum(quote in node.evidence for quote in concern.evidence) for node in answered]
        fits = list(zip(shared, index.scores(concern.claim), strict=True))
        concern.question = answered[fits.index(max(fits))].id
