"""One account for all the papers and workers of a batch, in a file, so that no kill can reset it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from pydantic import BaseModel

from skeptree.batch.folder import BatchFolder
from skeptree.errors import CapReached, InputError
from skeptree.llm import Amount, Caps
from skeptree.runs import write_atomically

POLL = 0.2  # seconds


class Accounts(BaseModel):
    spent: Amount = Amount()
    largest_call: Amount = Amount()
    claims: dict[str, list[Amount]] = {}  # of the calls in flight, by paper

    def write_off(self, paper: str) -> None:
        """The calls of a process that died may have been billed in full."""
        self.spent = sum(self.claims.pop(paper, []), self.spent)


def accounts_of(folder: BatchFolder) -> Accounts:
    path = folder.books / "ledger.json"
    try:
        return Accounts.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Accounts()
    except ValueError:
        raise InputError(f"{path} is damaged. Delete it, and caps will count from zero again.") from None


class SharedLedger:
    """One paper's door to the account. Make it while holding that paper's lock."""

    def __init__(self, folder: BatchFolder, paper: str, caps: Caps) -> None:
        self._folder, self._paper, self._caps = folder, paper, caps
        self._lock = FileLock(folder.books / "ledger.lock")
        self.capped = False
        with self._editing() as accounts:
            accounts.write_off(paper)

    async def reserve(self, claim: Amount, closing: bool) -> None:
        try:
            while not self._try_to_reserve(claim, closing):
                await asyncio.sleep(POLL)
        except CapReached:
            # A call larger than any so far may be too large for a cap that would still pay for other papers.
            largest = accounts_of(self._folder).largest_call
            self.capped |= (claim | largest) == largest
            raise

    async def settle(self, claim: Amount, spent: Amount) -> None:
        with self._editing() as accounts:
            accounts.spent += spent
            claims = accounts.claims.pop(self._paper, [])
            with suppress(ValueError):  # written off, if this machine lost the storage for a while
                claims.remove(claim)
            if claims:
                accounts.claims[self._paper] = claims

    def recall(self, earlier: Amount) -> None:
        """Replayed calls were charged to this account when they were made."""

    def _try_to_reserve(self, claim: Amount, closing: bool) -> bool:
        with self._editing() as accounts:
            alone = accounts.spent + claim
            self._caps.require(alone, accounts.largest_call | claim, closing)
            accounts.largest_call |= claim
            total = sum((other for claims in accounts.claims.values() for other in claims), alone)
            if not self._caps.passed_by(total, accounts.largest_call, closing):
                accounts.claims.setdefault(self._paper, []).append(claim)
                return True
            for paper in set(accounts.claims) - {self._paper}:
                with suppress(Timeout), self._folder.paper_lock(paper):
                    accounts.write_off(paper)
            return False

    @contextmanager
    def _editing(self) -> Iterator[Accounts]:
        # Nothing is awaited in here, so a cancelled call cannot leave the account half changed.
        with self._lock.acquire(poll_interval=0.005):
            accounts = accounts_of(self._folder)
            before = accounts.model_dump_json()
            yield accounts
            if (after := accounts.model_dump_json()) != before:
                write_atomically(self._folder.books / "ledger.json", after)
