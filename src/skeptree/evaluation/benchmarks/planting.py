"""Flaws as find-and-replace edits: planting them, and having a model write more."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.errors import InputError
from skeptree.evaluation.asking import INSTRUCTIONS, all_of, journalled, numbered
from skeptree.evaluation.data.files import read_lines, write_lines
from skeptree.evaluation.data.model import Case, Dataset
from skeptree.llm import Model, Reply, Request
from skeptree.result import Severity
from skeptree.runs import Listener, ignore
from skeptree.settings import Settings


class Edit(BaseModel):
    find: str = Field(description="Copied exactly from the paper, where it occurs only once")
    replace: str


class Flaw(BaseModel, coerce_numbers_to_str=True):
    id: str
    paper: str
    kind: str = ""
    edits: list[Edit] = Field(min_length=1)
    flaw: str
    severity: str = ""
    labelled_by: str = ""


class DraftFlaw(BaseModel):
    kind: Literal["number", "overclaim", "method", "omission", "logic", "cross-section"]
    edits: list[Edit]
    flaw: str = Field(description="What is wrong with the edited paper, in one sentence, as a reviewer's")
    severity: Severity


class DraftFlaws(Reply):
    step = "write_flaws"
    flaws: list[DraftFlaw]


def plant(text: str, flaws: Sequence[Flaw | DraftFlaw]) -> str:
    """Every edit is placed in the clean text, so that one cannot land in another's replacement."""
    if problem := _unplantable(text, flaws):
        raise InputError(problem)
    edits = [edit for flaw in flaws for edit in flaw.edits]
    for start, edit in sorted(((text.index(e.find), e) for e in edits), key=lambda placed: -placed[0]):
        text = text[:start] + edit.replace + text[start + len(edit.find) :]
    return text


async def generate(
    dataset: Dataset, output: Path, count: int, settings: Settings, emit: Listener = ignore
) -> int:
    """Adds to the file until each paper has `count` flaws. Returns how many are new."""
    kept = read_lines(output, Flaw) if output.exists() else []
    async with journalled(settings, output.with_name(f"{output.name}.journal"), emit) as models:
        drafted = await all_of(
            _more_flaws(models.raiser, case, [flaw for flaw in kept if flaw.paper == case.id], count)
            for case in dataset.cases
        )
    new = [flaw for flaws in drafted for flaw in flaws]
    if new:
        write_lines(output, [*read_lines(output, object), *_plain(new)] if kept else _plain(new))
    return len(new)


def _plain(flaws: Sequence[Flaw]) -> list[object]:
    return [flaw.model_dump() for flaw in flaws]


async def _more_flaws(model: Model, case: Case, earlier: Sequence[Flaw], count: int) -> list[Flaw]:
    wanted = count - len(earlier)
    if wanted <= 0:
        return []
    plant(case.markdown, earlier)  # a bad edit in the user's file is not the model's to repair
    taken = numbered("Taken", (edit.find for flaw in earlier for edit in flaw.edits))
    task = f"""\
To test reviewers, write {wanted} flaws to plant in this paper, each as one or more find-and-replace edits. \
A careful reader of the edited paper alone must be able to catch each, and the unedited paper must not have \
it. Keep the authors' voice, leave no hint, and spread the flaws over the paper and over these kinds:
- number: a figure that disagrees with the same figure elsewhere
- overclaim: a conclusion stronger than the results allow
- method: a change to the procedure that biases the result
- omission: the removal, everywhere, of something needed to judge or repeat the work
- logic: a statement or step that is backwards or does not follow
- cross-section: two distant passages that cannot both be true
No two edits may touch the same text.
{taken}"""

    def check(reply: DraftFlaws) -> str | None:
        if len(reply.flaws) != wanted or not all(flaw.edits for flaw in reply.flaws):
            return f"Write exactly {wanted} flaws, each with at least one edit."
        return _unplantable(case.markdown, [*earlier, *reply.flaws])

    paper = f"<paper>\n{case.markdown}\n</paper>"
    room = 1000 + 500 * wanted
    reply = await model.ask(Request(DraftFlaws, task, INSTRUCTIONS, paper, check=check, max_tokens=room))
    used = {flaw.id for flaw in earlier}
    ids = (name for n in range(1, count + len(used) + 1) if (name := f"{case.id}-f{n}") not in used)
    by = f"model-labelled ({model.facts.name})"
    return [Flaw(id=next(ids), paper=case.id, labelled_by=by, **dict(flaw)) for flaw in reply.flaws]


def _unplantable(text: str, flaws: Sequence[Flaw | DraftFlaw]) -> str | None:
    edits = [edit for flaw in flaws for edit in flaw.edits]
    for edit in edits:
        if (found := text.count(edit.find)) != 1:
            return f"The text to find must occur once in the paper, but {edit.find!r} occurs {found} times."
        if edit.find == edit.replace:
            return f"The edit of {edit.find!r} changes nothing."
    for first, second in pairwise(sorted((edit.find for edit in edits), key=text.index)):
        if text.index(first) + len(first) > text.index(second):
            return f"The edits of {first!r} and {second!r} overlap."
    return None
