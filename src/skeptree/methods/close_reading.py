"""One call over the whole paper: what pasting it into a model gives. The default only adds to it."""

from itertools import chain, zip_longest

from skeptree.methods.concerns.raising import as_findings, ask_for_concerns, guidance
from skeptree.methods.job import Job
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.result import Finding

SOURCE = "close-reading"
TASK = """\
Role: expert reviewer. Read the whole paper closely and give its most important weaknesses, at most {most}, \
the gravest first. Check that the abstract and conclusion say no more than the results show, that numbers and \
settings agree wherever they appear, that comparisons are fair, that nothing leaks from evaluation into \
design, that the definitions, reasoning and mathematics hold, and that each detail needed to interpret or \
repeat a main result is reported. Leave out limitations that the authors admit.
{guidance}"""


async def read_closely(job: Job) -> list[Finding]:
    most = max(job.plan.points // len(job.windows), 2)
    parts = await together(_read(job, window, most) for window in job.windows)
    return [concern for concern in chain(*zip_longest(*parts)) if concern]


async def _read(job: Job, window: Window, most: int) -> list[Finding]:
    with job.attempt("close reading"):
        reply = await ask_for_concerns(job, TASK.format(most=most, guidance=guidance(job)), window, most=most)
        return as_findings(job, reply.concerns, SOURCE, str(window.number))
    return []
