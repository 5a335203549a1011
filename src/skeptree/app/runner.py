"""Reviews in the background, each on a thread and event loop of its own, so that pages stay quick."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import skeptree
from skeptree.app.choices import Defaults
from skeptree.app.progress import Progress
from skeptree.app.store import NoSuchRun, Run, Store
from skeptree.errors import InputError, SkeptreeError
from skeptree.runs import Listener, Note, ignore
from skeptree.settings import is_embedded

_POLL_SECONDS = 0.1


@dataclass
class _Work:
    progress: Progress = field(default_factory=Progress)
    halt: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class Runner:
    def __init__(self, store: Store, defaults: Defaults) -> None:
        self._store, self._defaults = store, defaults
        self._works: dict[str, _Work] = {}
        self._lock = threading.Lock()
        self._embedded = threading.Lock()

    def progress(self, run: Run) -> Progress:
        return self._works.get(run.id, _Work()).progress

    def busy(self, run: Run) -> bool:
        return run.id in self._works and not self._works[run.id].ended.is_set()

    def start(self, run: Run) -> None:
        with self._lock:
            if self.busy(run):
                raise InputError("This run is still at work.")
            self._save(run, "running")
            work = self._works[run.id] = _Work()
        threading.Thread(target=self._carry_out, args=(run, work), daemon=True).start()

    def resume_interrupted(self) -> None:
        for run in self._store.runs():
            if run.state == "running":
                self.start(run)

    def stop(self, run: Run) -> None:
        """The user's own stop, which a restart does not undo."""
        with self._lock:
            if self._store.get(run.id).state == "running":
                self._save(run, "stopped")
        if work := self._works.get(run.id):
            work.halt.set()
            work.ended.wait(10)

    def close(self) -> None:
        """Runs stay "running" on disk, so the next start takes them up."""
        for work in self._works.values():
            work.halt.set()
        for work in self._works.values():
            work.ended.wait(2)

    def ask(self, run: Run, question: str, finding: str | None) -> None:
        async def asked() -> None:
            async with self._turn(run, ignore):
                options = self._defaults.options(run.settings)
                await skeptree.ask_async(self._store.folder(run.id), question, finding=finding, **options)

        asyncio.run(asked())

    def _carry_out(self, run: Run, work: _Work) -> None:
        try:
            asyncio.run(self._until_halted(run, work))
            self._end(run, work, "finished")
        except asyncio.CancelledError:
            work.ended.set()
        except SkeptreeError as error:
            self._end(run, work, "failed", str(error))
        except Exception:
            logging.getLogger(__name__).exception("Run %s failed", run.id)
            self._end(run, work, "failed", "An unexpected error. The terminal has the details.")

    def _end(self, run: Run, work: _Work, state: str, error: str = "") -> None:
        with self._lock:
            try:
                self._save(run, state, error)
            finally:
                work.ended.set()

    def _save(self, run: Run, state: str, error: str = "") -> None:
        self._store.save(run.model_copy(update={"state": state, "error": error}))

    async def _until_halted(self, run: Run, work: _Work) -> None:
        task = asyncio.create_task(self._review(run, work.progress))
        while not (task.done() or work.halt.is_set()):
            await asyncio.wait([task], timeout=_POLL_SECONDS)
        task.cancel()
        await task

    async def _review(self, run: Run, on_event: Listener) -> None:
        paper = await asyncio.to_thread(self._store.paper, run)
        output, options = self._store.folder(run.id), self._defaults.options(run.settings)
        async with self._turn(run, on_event):
            if run.revises:
                await skeptree.recheck_async(
                    self._store.folder(self._earlier(run.revises).id),
                    paper,
                    output=output,
                    on_event=on_event,
                    **options,
                )
            else:
                await skeptree.review_async(paper, output=output, on_event=on_event, **options)

    def _earlier(self, run_id: str) -> Run:
        with suppress(NoSuchRun):
            return self._store.get(run_id)
        raise InputError("The review of the earlier draft was deleted. Upload this draft as a new paper.")

    @asynccontextmanager
    async def _turn(self, run: Run, on_event: Listener) -> AsyncIterator[None]:
        """One embedded model at a time: a second would take the same memory and cores again."""
        if not (is_embedded(run.settings["model"]) or is_embedded(run.settings["judge_model"])):
            yield
            return
        if self._embedded.locked():
            on_event(Note("Waiting for another run to finish with the model on this machine."))
        while not self._embedded.acquire(blocking=False):
            await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            self._embedded.release()
