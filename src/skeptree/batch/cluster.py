"""Runs a batch's papers on the workers of a Dask scheduler."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from skeptree.batch.outcome import Outcome
from skeptree.batch.pause import PausingTogether
from skeptree.batch.task import Runner, Task, digest_of, review_task
from skeptree.errors import InputError, SkeptreeError
from skeptree.llm import WEIGHTS, describe
from skeptree.llm.targets import is_loopback
from skeptree.runs import Listener, Note
from skeptree.settings import Options, Settings

PATIENCE = 15  # seconds


def check_cluster(scheduler: str, settings: Settings, options: Options) -> None:
    if not find_spec("distributed"):
        raise InputError("--scheduler needs an extra: pip install 'skeptree[cluster]'")
    try:
        address = urlsplit(scheduler if "://" in scheduler else f"tcp://{scheduler}")
        valid = address.scheme in ("tcp", "tls") and address.hostname and address.port
    except ValueError:
        valid = False
    if not valid:
        raise InputError("--scheduler should look like tls://HOST:8786 or tcp://127.0.0.1:8786.")
    if address.scheme != "tls" and not is_loopback(address.hostname or ""):
        raise InputError(
            "A scheduler on another machine must use tls://. Without it, anyone who can reach the "
            "scheduler can run code on the workers and read their keys and papers."
        )
    in_address = any(urlsplit(url).username for url in (settings.base_url, settings.judge_base_url) if url)
    if in_address or options.get("api_key") or options.get("judge_api_key"):
        raise InputError("Keys are never sent to workers. Set SKEPTREE_API_KEY in each worker's environment.")


@asynccontextmanager
async def cluster_runner(scheduler: str, share: int | None, emit: Listener) -> AsyncIterator[Runner]:
    """Each open paper may make `share` calls at once, so the limit holds with no talk between workers."""
    from distributed import KilledWorker

    client = await _connect(scheduler)

    async def run(task: Task) -> Outcome:
        future = client.submit(on_worker, task, share, key=f"review-{uuid.uuid4().hex}")
        try:
            outcome: Outcome = await future
        except KilledWorker:
            return task.outcome(
                status="failed", problem="Several workers died while they had this paper open."
            )
        finally:
            future.release()
        return outcome

    async def run_or_report_loss(task: Task) -> Outcome:
        attempt = asyncio.ensure_future(run(task))
        try:
            await asyncio.wait([attempt])
        finally:
            attempt.cancel()
        if attempt.cancelled() or (
            attempt.exception() and not isinstance(attempt.exception(), SkeptreeError)
        ):
            cause = "cancelled" if attempt.cancelled() else type(attempt.exception()).__name__
            raise SkeptreeError(
                f"The scheduler at {scheduler} was lost, or its workers cannot run Skeptree ({cause}). "
                "Finished work is kept: put the cluster right and run the same command."
            )
        return attempt.result()

    try:
        if not await client.nthreads():
            emit(Note("The scheduler has no workers yet. Waiting for them."))
        yield run_or_report_loss
    finally:
        await client.close()


def on_worker(task: Task, share: int | None) -> Outcome:
    if not task.folder.books.is_dir():
        raise InputError(
            f"A worker cannot see {task.folder.path}. All need the same storage at the same path."
        )
    settings = Settings.load(**task.options)
    if digest_of(settings) != task.settings_digest:
        raise InputError(
            "A worker's settings differ from this command's. Install the same Skeptree there, and "
            "remove its SKEPTREE_* variables and config file, keys aside."
        )
    try:
        describe(settings).require_setup()
    except InputError as error:
        raise InputError(f"On a worker: {error}") from None
    WEIGHTS.keep()  # a worker is never told that the batch has ended
    limiter = PausingTogether(share, task.folder.books / "paused-until") if share else None
    return asyncio.run(review_task(task, limiter))


async def _connect(scheduler: str) -> Any:
    from distributed import Client, Security

    client: Any = Client
    try:
        security = Security(require_encryption=True) if scheduler.startswith("tls://") else None  # type: ignore[no-untyped-call]
        if security and not (security.tls_ca_file and security.tls_client_cert):  # type: ignore[attr-defined]
            raise InputError(
                "tls:// needs certificates. Set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
                "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
            )
        return await client(
            scheduler, security=security, asynchronous=True, set_as_default=False, timeout=PATIENCE
        )
    except OSError as error:
        raise SkeptreeError(f"Cannot reach the scheduler at {scheduler}: {error}") from None
