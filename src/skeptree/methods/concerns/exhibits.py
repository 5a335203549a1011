"""The text that the skeptic and the moderator are shown once the advocate has spoken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from skeptree.llm import Reply, estimate_tokens
from skeptree.methods.job import Job
from skeptree.methods.showing import Window, excerpts
from skeptree.paper import Sentence

CACHED_PRICE = 0.1  # of a token's usual price


@dataclass(frozen=True)
class Exhibits:
    ids: list[str]  # of the sentences that are shown
    text: str = ""
    window: Window | None = None  # the whole paper, in place of `text`


def exhibits(job: Job, reply: type[Reply], cited: Iterable[Sentence], transcripts: str) -> Exhibits:
    """Excerpts of what was cited, unless the whole paper costs less from the cache and leaves room."""
    shown, paper = excerpts(job.paper, cited), job.windows[0]
    length = estimate_tokens(paper.text)
    cached = reply in job.family and len(job.windows) == 1
    cheaper = CACHED_PRICE * length < estimate_tokens(job.instructions + shown)
    if cached and cheaper and length + 3 * estimate_tokens(transcripts) + 2000 < job.context:
        return Exhibits(paper.ids, window=paper)
    return Exhibits(re.findall(r"\[(s\d+)\]", shown), f"<excerpts>\n{shown}\n</excerpts>")
