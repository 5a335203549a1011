"""Which sources are debated together.

A source that failed may succeed when the run is resumed. If it joined the others then, their debate would be a
new request, and paid for again. So each pool is journalled, and latecomers form another.
"""

import hashlib
from collections.abc import Mapping, Sequence

from skeptree.result import Finding, Usage
from skeptree.runs import Journal

Raised = Mapping[str, Sequence[Finding]]  # by the progress node that they appear under


def pools(journal: Journal, raised: Raised) -> list[Raised]:
    waiting = {_key(concerns): parent for parent, concerns in raised.items() if concerns}
    found: list[list[str]] = []
    for key in list(waiting):
        if (earlier := journal.get(key)) and waiting.keys() >= set(earlier.reply):
            found.append([waiting.pop(member) for member in earlier.reply])
    for key in waiting:
        journal.put(key, "pool", list(waiting), Usage())
    return [{parent: raised[parent] for parent in pool} for pool in (*found, waiting.values()) if pool]


def _key(concerns: Sequence[Finding]) -> str:
    return "pool-" + hashlib.sha256(" ".join(concern.id for concern in concerns).encode()).hexdigest()
