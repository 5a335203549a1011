"""What every command that calls a model does before and after its own work."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, TypeVar

from skeptree.errors import ConfirmationNeeded, InputError
from skeptree.llm import Ledger, Limiter, Models, connect, describe
from skeptree.methods.job import Job
from skeptree.methods.pipeline import FAMILY, require_method
from skeptree.methods.questions.tree import flattened
from skeptree.packs import load_field, load_venue
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.result import Counts, Gap, Provenance, Review
from skeptree.result.marks import apply_marks
from skeptree.result.review import hidden_text_notice
from skeptree.runs import Listener, Note, RunFolder
from skeptree.settings import Settings, is_embedded

T = TypeVar("T")
Kind = Literal["review", "check", "recheck"]

_NO_APPENDIX = (
    "The paper cites an appendix or supplement that is not in the files given, so what is called missing may be "
    "there. Add it as a further argument."
)
_RECORDED = {"context", "vision", "ranker", "venue", "notes", "language", "literature", "literature_until"}


@dataclass
class Session:
    job: Job
    folder: RunFolder
    models: Models
    started: float = field(default_factory=time.monotonic)

    async def finish(self, kind: Kind) -> Review:
        """Writes review.json, review.md and report.html from what the job has produced."""
        from skeptree.render.markdown import render_markdown
        from skeptree.render.report import render_html

        def write() -> Review:
            self.folder.keep_sources(self.job.paper)
            marks = self.folder.marks()
            review = apply_marks(self._review(kind), marks)
            rendered = {
                "review.md": render_markdown(review, marks),
                "report.html": render_html(review, marks),
            }
            if kept := self.folder.save(review, rendered):
                self.job.emit(Note(f"What the folder held before is kept in {kept}."))
            return review

        return await asyncio.to_thread(write)

    def _review(self, kind: Kind) -> Review:
        job = self.job
        unread = [Gap(step="reading", reason=reason) for reason in job.paper.gaps]
        return Review(
            kind=kind,
            run=Provenance(
                version=version("skeptree"),
                created=datetime.now(UTC).isoformat(timespec="seconds"),
                model=job.raiser.facts.name,
                judge_model=None if job.judge is job.raiser else job.judge.facts.name,
                method=job.plan.method,
                effort=job.plan.effort,
                field=job.field.name,
                field_chosen_by=job.field_chosen_by,
                settings=job.settings.model_dump(mode="json", include=_RECORDED),
                seconds=round(time.monotonic() - self.started, 1),
            ),
            # Sorted, so that the order in which calls ended leaves no trace.
            gaps=unread
            + sorted({(g.step, g.reason): g for g in job.gaps}.values(), key=lambda g: (g.step, g.reason)),
            skipped=sorted({(s.step, s.reason): s for s in job.skipped}.values(), key=lambda s: s.step),
            counts=Counts(questions=len(flattened(job.questions)), debated=job.debated),
            summary=job.summary,
            findings=job.findings,
            dismissed=job.dismissed,
            rechecked=job.rechecked,
            written=job.written,
            stated_limitations=job.evidence(sentence.id for sentence in job.stated),
            questions=job.questions,
            debates=job.debates,
            references=job.references,
            usage=self.models.usage,
            paper=job.paper,
        )


@asynccontextmanager
async def session(
    command: str,
    paper: Paper,
    output: str | Path,
    settings: Settings,
    emit: Listener,
    *,
    ledger: Ledger | None = None,
    limiter: Limiter | None = None,
) -> AsyncIterator[Session]:
    """Holds the folder and the models. Whatever is unusable is refused before the first call."""
    validate(settings)
    describe(settings).require_setup()  # before the folder is made
    _confirm(paper, settings, emit)
    folder = RunFolder(output)
    work = ":".join([command, *(document.sha256 for document in paper.documents)])
    with folder.locked() as journal:
        folder.marks()  # a damaged file is better found before the money is spent
        async with connect(settings, journal, emit, work=work, ledger=ledger, limiter=limiter) as models:
            if settings.ranker == "perplexity" and not models.raiser.facts.likelihoods:
                raise InputError(
                    "--ranker perplexity needs prompt likelihoods: use the embedded model or vLLM."
                )
            if command != "ask":
                folder.keep_sources(paper)  # now, since the author may save a new draft during the run
            job = Job(paper, settings, models.raiser, models.judge, emit, FAMILY, journal)
            if paper.lacks_its_appendix and command != "ask":
                emit(Note(_NO_APPENDIX))
                job.skip("appendix", _NO_APPENDIX)
            yield Session(job, folder, models)


def validate(settings: Settings) -> None:
    require_method(settings.method)
    describe(settings)
    field_pack = load_field(settings.field or "general")
    load_venue(settings.venue or field_pack.venue)


async def paper_from(paper: str | Path | Paper, supplements: tuple[str | Path, ...]) -> Paper:
    if not isinstance(paper, Paper):
        return await asyncio.to_thread(read_paper, paper, supplements)
    if supplements:
        raise InputError("Give supplements to `read`, along with the paper.")
    return paper.model_copy(update={"documents": [document.model_copy() for document in paper.documents]})


def default_folder(paper: Paper, kind: str) -> Path:
    """<stem>.<kind>, in the working folder."""
    main = paper.documents[0]
    whole = main.path is not None and main.path.is_dir()
    return Path(f"{main.name if whole else Path(main.name).stem.removesuffix('.tar')}.{kind}")


def run(work: Coroutine[Any, Any, T]) -> T:
    """The sync form of an async function. It also works in a notebook, where a loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_a_thread(work)
    return asyncio.run(work)


def _run_in_a_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[T]] = Future()

    async def announced() -> T:
        started.set_result(asyncio.ensure_future(work))
        return await started.result()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(asyncio.run, announced())
        try:
            return running.result()
        except KeyboardInterrupt:  # it arrives here, while the calls go on in the other thread
            task = started.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            raise


def _confirm(paper: Paper, settings: Settings, emit: Listener) -> None:
    notice = hidden_text_notice(paper)
    if not notice:
        return
    # A loopback address may be a tunnel, so only the embedded model is known to keep the paper here.
    judged_here = not settings.judge_base_url and is_embedded(settings.judge_model or "local")
    if not (settings.yes or (settings.embedded and judged_here and not settings.literature)):
        raise ConfirmationNeeded(f"{notice} Nothing has been sent. To go on, add --yes.")
    emit(Note(notice))
