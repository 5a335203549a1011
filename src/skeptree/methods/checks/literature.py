"""What takes other publications to see: the state of each reference, and close work that the paper misses."""

from skeptree.literature import Client, Lookup, look_up_references
from skeptree.methods.checks import prior_work
from skeptree.methods.job import Job
from skeptree.methods.tasks import together
from skeptree.paper import Passage
from skeptree.result import Evidence, Finding, ReferenceCheck, Turn, finding_id

SOURCE = prior_work.SOURCE


async def raise_concerns(job: Job) -> list[Finding]:
    if not job.settings.literature:
        job.skip(
            SOURCE,
            "References and related work were not looked up, since queries reveal the manuscript. "
            "Add --literature to allow them.",
        )
        return []
    async with Client() as client:
        parts = await together([_check_references(job, client), prior_work.raise_concerns(job, client)])
    return [concern for part in parts for concern in part]


async def _check_references(job: Job, client: Client) -> list[Finding]:
    entries = job.paper.references
    if not entries:
        job.skip("references", "No reference list was found in the paper.")
    pairs = list(
        zip(entries, await look_up_references(client, [entry.text for entry in entries]), strict=True)
    )
    job.references = [
        ReferenceCheck(
            passage=entry.id, result=it.result, detail=it.detail, retracted=it.retracted, work=it.work
        )
        for entry, it in pairs
    ]
    if outages := [lookup.detail for _, lookup in pairs if lookup.result == "unavailable"]:
        job.gap(
            "references", f"{len(outages)} of {len(entries)} could not be checked. {max(outages, key=len)}"
        )
    return [concern for entry, lookup in pairs if (concern := _concern(job, entry, lookup))]


def _concern(job: Job, entry: Passage, lookup: Lookup) -> Finding | None:
    """Other differences, and works that were not found, are only listed: databases err and have holes."""
    if lookup.work is None:
        return None
    if lookup.retracted:
        title = "A cited work is listed as retracted or withdrawn"
        claim = f"The cited work “{lookup.work.title}” is listed as retracted or withdrawn. {lookup.detail}"
        fix = "Read the notice. Replace the source, or say that it was retracted and what still rests on it."
    elif lookup.certain and not entry.unreliable:
        title = "A reference differs from its record"
        claim = f"This reference differs from the record that was found for it. {lookup.detail}"
        fix = "Compare the entry with the publication, and correct whichever detail is wrong."
    else:
        return None
    evidence = [Evidence.cut(job.paper, entry)]
    return Finding(
        id=finding_id(SOURCE, f"{title}\n{entry.text}\n{entry.id}"),
        title=title,
        claim=claim,
        fix=fix,
        category="literature",
        evidence=evidence,
        source=SOURCE,
        works=[lookup.work],
        trail=[Turn(role="raiser", action="raised", text=claim, evidence=evidence)],
    )
