"""What `ask` and `recheck` take over from an earlier run. Its folder may have come from someone else."""

from skeptree.llm import Models
from skeptree.packs import shipped_fields, shipped_venues
from skeptree.result import Review
from skeptree.runs import Listener, Note
from skeptree.settings import Settings


def settings_after(review: Review, settings: Settings) -> Settings:
    """Fills in what shapes the wording, where the user gave none. Never a model, an address or a file."""
    stored = review.run.settings
    inherited = {name: stored[name] for name in ("language", "notes") if isinstance(stored.get(name), str)}
    if review.written and (
        form := next((v for v in shipped_venues() if v.title == review.written.venue), None)
    ):
        inherited["venue"] = form.name
    if review.run.field_chosen_by == "user" and review.run.field in [f.name for f in shipped_fields()]:
        inherited["field"] = review.run.field
    return settings.model_copy(
        update={k: v for k, v in inherited.items() if k not in settings.model_fields_set}
    )


def announce_model(review: Review, models: Models, emit: Listener) -> None:
    """Says so, before the first call, if the model is not the one that wrote the review."""
    before = list(dict.fromkeys([review.run.model, review.run.judge_model or review.run.model]))
    now = list(dict.fromkeys([models.raiser.facts.name, models.judge.facts.name]))
    if now != before:
        emit(
            Note(
                f"The review was written by {' and '.join(before)}. This run uses {' and '.join(now)}, as your "
                "settings say: a folder never chooses the model. Use --model for another."
            )
        )
