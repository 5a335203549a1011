"""A concern that could not be verified is asked, not asserted."""

from skeptree.methods.job import Job
from skeptree.paper.sentences import sentence_ranges
from skeptree.result import Finding, Turn

GIVEN = "given"  # the source of concerns that the user brought

_OPENERS = {"the", "a", "an", "this", "these", "there", "it", "no", "only", "although", "while", "without"}


def mark_unverified(concern: Finding, why: str) -> None:
    concern.form = "question"
    concern.trail.append(Turn(role="moderator", action="left as a question", text=why))


def put_as_question(job: Job, concern: Finding, why: str) -> None:
    if concern.form == "question":
        return
    mark_unverified(concern, why)
    # The user's own words stay as they are, and only English can be turned round here.
    if concern.source != GIVEN and not job.settings.language:
        concern.claim = _asked(job, concern)


def _asked(job: Job, concern: Finding) -> str:
    claim = concern.claim
    if not claim.strip():
        return claim
    end = sentence_ranges(claim)[0][1]
    first, rest = claim[:end].strip(), claim[end:]
    if first.endswith("?"):
        return claim
    if rest.strip() and not concern.absence:  # the doubt may lie in any of its sentences
        return f"Is the following right? {claim}"
    word = first.split()[0]
    common = word.lower() in _OPENERS or any(f" {word.lower()} " in p.text for p in job.paper.passages)
    if common and word.istitle() and word not in ("Table", "Figure", "Section", "Appendix", "Theorem"):
        first = first[0].lower() + first[1:]
    return f"Is it true that {first.rstrip('.!')}?{rest}"
