"""OpenReview, through its own client. A venue is on one version of the API, and the other finds nothing."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from skeptree.errors import InputError, StepFailed
from skeptree.evaluation.builders.submission import PeerReview, Submission
from skeptree.evaluation.extra import require

_TITLE_OVERLAP = 0.7
_NAMES = {
    "summary": "Summary",
    "summary_of_the_paper": "Summary",
    "strengths": "Strengths",
    "weaknesses": "Weaknesses",
    "questions": "Questions",
    "limitations": "Limitations",
    "soundness": "Soundness",
    "presentation": "Presentation",
    "contribution": "Contribution",
    "confidence": "Confidence",
    "rating": "Rating",
    "recommendation": "Rating",
}
_PROSE = re.compile("review$|weakness|comments|clarity|requested_changes")  # other fields worth keeping


class OpenReview:
    """The client logs in with OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD, and retries by itself."""

    def __init__(self) -> None:
        require("openreview")

    @cached_property
    def _v2(self) -> Any:
        from openreview.api import OpenReviewClient

        return OpenReviewClient(os.environ.get("OPENREVIEW_API_BASEURL_V2", "https://api2.openreview.net"))

    @cached_property
    def _v1(self) -> Any:
        from openreview import Client

        return Client(os.environ.get("OPENREVIEW_API_BASEURL", "https://api.openreview.net"))

    def venue(self, venue: str) -> list[Submission]:
        """The public submissions to a venue such as ICLR.cc/2024/Conference, with their reviews."""
        with _reached():
            for version, kind in (("_v2", "Submission"), ("_v1", "Blind_Submission"), ("_v1", "Submission")):
                notes = getattr(self, version).get_all_notes(
                    invitation=f"{venue}/-/{kind}", details="replies"
                )
                if notes:
                    return [_submission(note, (note.details or {}).get("replies", [])) for note in notes]
        raise InputError(
            f"OpenReview shows no submission to {venue}. An id looks like ICLR.cc/2024/Conference."
        )

    def titled(self, title: str) -> Submission | None:
        """The reviewed conference submission with nearly this title, if there is one."""
        with _reached():
            for version in ("_v2", "_v1"):
                client = getattr(self, version)
                notes = client.search_notes(title, content="title", source="forum", limit=10)
                likeness = {
                    note.id: _overlap(title, str(_content(note.content).get("title", ""))) for note in notes
                }
                for note in sorted(notes, key=lambda note: -likeness[note.id]):
                    if (
                        likeness[note.id] >= _TITLE_OVERLAP
                        and "/Conference/-/" in _invitations(vars(note))[0]
                    ):
                        found = _submission(
                            note, [vars(reply) for reply in client.get_all_notes(forum=note.forum)]
                        )
                        if found.reviews:
                            return found
        return None

    def pdf(self, submission: str) -> bytes:
        from openreview import OpenReviewException

        with _reached():
            try:
                return bytes(self._v2.get_pdf(submission))
            except OpenReviewException:
                return bytes(self._v1.get_pdf(submission))


@contextmanager
def _reached() -> Iterator[None]:
    """An outage is a failure, and never "no reviews"."""
    from openreview import OpenReviewException

    try:
        yield
    except (OpenReviewException, OSError, KeyError) as error:
        raise StepFailed(
            f"OpenReview gave no usable answer: {str(error)[:200]}. It may want a login: "
            "set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD."
        ) from None


def _submission(note: Any, replies: Sequence[Mapping[str, Any]]) -> Submission:
    content = _content(note.content)
    keywords = content.get("keywords") or []
    rulings = (_content(reply["content"]) for reply in replies if _is(reply, "Decision", "Meta_Review"))
    decisions = sorted(rulings, key=lambda ruling: "decision" not in ruling)
    return Submission(
        id=note.forum or note.id,
        title=content.get("title", ""),
        abstract=content.get("abstract", ""),
        keywords=keywords.split(",") if isinstance(keywords, str) else keywords,
        venue=_invitations(vars(note))[0].partition("/-/")[0],
        decision=str(decisions[0].get("decision") or decisions[0].get("recommendation", ""))
        if decisions
        else "",
        reviews=[_review(reply, replies) for reply in replies if _is(reply, "Official_Review", "Review")],
        url=f"https://openreview.net/forum?id={note.forum or note.id}",
    )


def _review(review: Mapping[str, Any], replies: Sequence[Mapping[str, Any]]) -> PeerReview:
    fields = {
        _NAMES.get(key, key.replace("_", " ").capitalize()): str(value)
        for key, value in _content(review["content"]).items()
        if key in _NAMES or (_PROSE.search(key) and isinstance(value, str))
    }
    answers = (
        _content(reply["content"])
        for reply in replies
        if reply.get("replyto") == review["id"] and _signer(reply) == "Authors"
    )
    texts = [str(answer.get("comment") or answer.get("rebuttal", "")) for answer in answers]
    return PeerReview(reviewer=_signer(review), fields=fields, author_replies=texts)


def _content(content: Mapping[str, Any] | None) -> dict[str, Any]:
    """Version 2 wraps each field as {"value": ...}, and leaves the value out where we may not read it."""
    values = {
        key: field.get("value") if isinstance(field, dict) else field
        for key, field in (content or {}).items()
    }
    return {key: value for key, value in values.items() if value is not None}


def _invitations(note: Mapping[str, Any]) -> list[str]:
    return list(note.get("invitations") or [note.get("invitation") or ""])


def _is(note: Mapping[str, Any], *kinds: str) -> bool:
    return any(invitation.rpartition("/")[2] in kinds for invitation in _invitations(note))


def _signer(note: Mapping[str, Any]) -> str:
    return str((note.get("signatures") or [""])[0]).rpartition("/")[2]


def _overlap(first: str, second: str) -> float:
    one, other = (set(re.findall(r"\w+", title.casefold())) for title in (first, second))
    return len(one & other) / max(len(one), len(other), 1)
