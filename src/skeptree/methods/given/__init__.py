"""`skeptree check`: the same defence, for concerns that someone else raised."""

from skeptree.methods.concerns.debate import debated
from skeptree.methods.concerns.unverified import GIVEN
from skeptree.methods.given.points import split_review
from skeptree.methods.job import Job
from skeptree.methods.survey import admissions_by_wording, survey
from skeptree.result import Finding, Turn


async def run_check(job: Job, given: str | dict[str, str]) -> None:
    """`given` is a review in prose, or concerns by id. Nothing is merged, expanded or added."""
    if job.settings.literature:
        job.skip("literature", "check tests concerns against the paper alone, and looks nothing up.")
    if job.judge.facts.small:  # reading the whole paper would take it minutes, and tell its defence nothing
        job.stated = admissions_by_wording(job)
    else:
        await survey(job)
    points = await split_review(job, given) if isinstance(given, str) else given
    concerns = [
        Finding(id=id, claim=text, source=GIVEN, trail=[Turn(role="raiser", action="raised", text=text)])
        for id, text in points.items()
    ]
    job.show(GIVEN, None, "Points to check", "working")
    job.keep(await debated(job, concerns, GIVEN))
    job.findings.sort(key=lambda finding: (bool(finding.unfair), finding.severity != "major"))
    job.show(GIVEN, None, "Points to check", "done")
