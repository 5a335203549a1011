"""Opens the models that the settings name, and closes them."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from skeptree.llm.account import Account
from skeptree.llm.backend import Backend
from skeptree.llm.ledger import Caps, Ledger, MemoryLedger
from skeptree.llm.limiter import AdaptiveLimiter, Limiter
from skeptree.llm.model import Model
from skeptree.llm.sender import Sender
from skeptree.llm.targets import Target, describe
from skeptree.result import Usage
from skeptree.runs import Journal, Listener, ignore
from skeptree.settings import Settings


class Models:
    def __init__(self, raiser: Model, judge: Model, account: Account) -> None:
        self.raiser, self.judge = raiser, judge
        self._account = account

    @property
    def usage(self) -> Usage:
        """So far, replies replayed from the journal included."""
        return self._account.usage


@asynccontextmanager
async def connect(
    settings: Settings,
    journal: Journal,
    emit: Listener = ignore,
    *,
    work: str | None = None,
    ledger: Ledger | None = None,
    limiter: Limiter | None = None,
) -> AsyncIterator[Models]:
    """`work` names the job, such as a command and its paper: the caps then hold over all its runs.

    A `ledger` or `limiter` shared with other runs takes the place of the one made from the settings.
    """
    plan = describe(settings)
    plan.require_setup()
    caps = Caps(settings.budget, settings.max_tokens)
    tally = _tally_key(settings, work) if work and ledger is None and caps != Caps() else None
    account = Account(journal, emit, ledger or MemoryLedger(caps), tally)
    async with AsyncExitStack() as stack:
        models: list[Model] = []
        limiters: dict[str, Limiter] = {}  # a limit that the user gave holds over both models
        for target in plan.targets:
            backend = await _open(target, settings.timeout, emit)
            stack.push_async_callback(backend.close)
            place = "" if settings.concurrency else target.base_url or target.destination or target.name
            own = limiters.setdefault(
                place, AdaptiveLimiter(settings.concurrency or backend.facts.concurrency)
            )
            sender = Sender(backend, account, limiter or own, target.price, settings.timeout)
            models.append(Model(backend, sender, account))
        stack.push_async_callback(account.close)
        yield Models(models[0], models[-1], account)


def _tally_key(settings: Settings, work: str) -> str:
    chosen = settings.model_dump_json(include={"model", "judge_model", "method", "effort", "field", "notes"})
    return "spent-" + hashlib.sha256((work + chosen).encode()).hexdigest()


async def _open(target: Target, timeout: float | None, emit: Listener) -> Backend:
    if target.kind == "served":
        from skeptree.llm.served import ServedBackend

        return await ServedBackend.open(target, emit)
    if target.kind == "hosted":
        from skeptree.llm.hosted import HostedBackend

        return await HostedBackend.open(target, timeout)
    from skeptree.llm.local import LocalBackend

    return LocalBackend(target.name, target.context, emit)
