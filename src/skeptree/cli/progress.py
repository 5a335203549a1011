"""Progress on standard error: the trees growing on a terminal, plain lines anywhere else."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from skeptree.result import Usage
    from skeptree.runs import Event, Listener, NodeChanged, Spent

_SIGNS = {
    "working": ("…", "cyan"),
    "done": ("✓", "green"),
    "stands": ("●", "yellow"),
    "dismissed": ("×", "dim"),
    "abstained": ("–", "dim"),
    "failed": ("!", "red"),
}


@contextmanager
def progress() -> Iterator[Listener]:
    from rich.console import Console
    from rich.live import Live

    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    display = _Display(console, live=sys.stderr.isatty() and not console.is_dumb_terminal)
    try:
        if display.live:
            with Live(
                console=console, get_renderable=display.draw, refresh_per_second=2, redirect_stdout=False
            ):
                yield display.hear
        else:
            yield display.hear
    except KeyboardInterrupt:
        console.print("Stopped. Every finished call is kept: run the same command to go on.")
        raise


def spending(usage: Usage) -> str:
    cost = (
        ""
        if not usage.cost_usd
        else f", ${usage.cost_usd:,.2f}"
        if usage.cost_usd >= 0.01
        else ", under $0.01"
    )
    return (
        f"{usage.calls:,} call{'s' * (usage.calls != 1)}, {usage.input_tokens:,} tokens read "
        f"({usage.cached_tokens:,} cached), {usage.output_tokens:,} written{cost}"
    )


class _Display:
    def __init__(self, console: Console, *, live: bool) -> None:
        self.live = live
        self._console = console
        self._nodes: dict[str, NodeChanged] = {}
        self._spent: Spent | None = None
        self._started = time.monotonic()
        self._lock = threading.Lock()  # rich draws from a thread of its own

    def hear(self, event: Event) -> None:
        from skeptree.render.escape import one_line
        from skeptree.runs import NodeChanged, Note

        if isinstance(event, Note):
            self._console.print(one_line(event.text), soft_wrap=True)
        elif isinstance(event, NodeChanged):
            with self._lock:
                self._nodes[event.id] = event
            if not self.live and (event.state != "working" or event.parent is None):
                totals = f" [{spending(self._spent.usage)}]" if self._spent and event.parent is None else ""
                indent = "  " * (event.parent is not None)
                line = f"{self._clock()} {indent}{event.state}: {one_line(event.label)[:100]}{totals}"
                self._console.print(line, soft_wrap=True)
        else:
            self._spent = event

    def draw(self) -> RenderableType:
        from rich.console import Group
        from rich.text import Text

        from skeptree.render.escape import one_line

        with self._lock:
            rows = list(_outline(list(self._nodes.values()), None, ""))
        # On a short screen, finished branches give way first, the deepest before the others.
        spare = sorted(
            (row for row in rows if row[0]), key=lambda row: (row[1].state == "working", -len(row[0]))
        )
        hidden = {node.id for _, node in spare[: max(len(rows) - self._console.height + 3, 0)]}
        lines = [
            Text.assemble(
                (stem, "dim"),
                _SIGNS[node.state],
                " ",
                (one_line(node.label), "bold" if not stem else "dim" if node.state == "dismissed" else ""),
                no_wrap=True,
                overflow="ellipsis",
            )
            for stem, node in rows
            if node.id not in hidden
        ]
        totals = spending(self._spent.usage) if self._spent else "waiting for the first reply"
        resumed = f"; {self._spent.replayed} from the journal" if self._spent and self._spent.replayed else ""
        return Group(*lines, Text(f"{self._clock()}  {totals}{resumed}", "dim"))

    def _clock(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        return f"{minutes}:{seconds:02}"


def _outline(nodes: list[NodeChanged], parent: str | None, indent: str) -> Iterator[tuple[str, NodeChanged]]:
    children = [node for node in nodes if node.parent == parent and node.id != parent]
    for node in children:
        branch, below = ("", "") if parent is None else ("└ ", "  ") if node is children[-1] else ("├ ", "│ ")
        yield indent + branch, node
        yield from _outline(nodes, node.id, indent + below)
