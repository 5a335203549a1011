"""Fields and venues, as the data files describe them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Lens = Literal["scope", "methodology", "theoretical", "reproducibility", "fairness"]
LENSES: tuple[Lens, ...] = ("scope", "methodology", "theoretical", "reproducibility", "fairness")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Brief(_Strict):
    question: str  # the root of this skeptic's tree
    brief: str  # what to look for in this field, and when to abstain


class FieldPack(_Strict):
    name: str
    covers: str  # one line, from which a model chooses the field
    venue: str  # the form used unless the user names one
    norms: list[str]  # what the field expects of a paper
    unfair: list[str] = []  # what it does not, so a reviewer should not ask
    skeptics: dict[Lens, Brief]


class FormField(_Strict):
    title: str
    holds: list[
        Literal["summary", "strengths", "weaknesses", "questions", "suggestions", "limitations", "ethics"]
    ]


class Point(_Strict):
    value: float
    meaning: str = ""


class Scale(_Strict):
    name: str
    points: list[Point]  # rising
    role: Literal["overall", "soundness", "confidence", "other"] = "other"
    accept_from: float | None = None  # the overall scale's lowest passing value


class VenuePack(_Strict):
    name: str
    title: str
    sections: list[FormField]
    scales: list[Scale]
