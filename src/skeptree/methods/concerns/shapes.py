"""The one shape in which every source raises a concern."""

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.result import Category, Severity


class Raised(BaseModel):
    evidence: list[str] = Field(description="ids of the text that shows the problem")
    claim: str = Field(description="what is wrong: the point in the first sentence, then the specifics")
    threatens: str = Field(description="which claim of the paper is at risk, and why")
    fix: str = Field(description="what the authors should do")
    title: str = Field(description="the problem in under ten words")
    missing: str = Field(
        description='only if the claim is that the paper omits something: what. Otherwise ""'
    )
    category: Category
    severity: Severity


class Concerns(Reply):
    step = "concerns"
    concerns: list[Raised]
    none_because: str = Field(description='"" unless you raise none')
