"""Fields and venues, as the data files describe them."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

Lens = Literal["scope", "methodology", "theoretical", "reproducibility", "fairness"]
LENSES: tuple[Lens, ...] = ("scope", "methodology", "theoretical", "reproducibility", "fairness")

_Text = Annotated[str, Field(min_length=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)


class Brief(_Strict):
    question: _Text  # the root of this skeptic's tree
    brief: _Text  # what to look for in this field, and when to abstain


class FieldPack(_Strict):
    name: _Text
    aliases: list[str] = []  # other names that `--field` takes for a shipped pack
    covers: _Text  # one line, from which a model chooses the field
    venue: _Text  # the form used unless the user names one
    norms: list[_Text]  # what the field expects of a paper
    unfair: list[_Text] = []  # what it does not, so a reviewer should not ask
    skeptics: dict[Lens, Brief]

    @field_validator("skeptics")
    @classmethod
    def _all_five(cls, skeptics: dict[Lens, Brief]) -> dict[Lens, Brief]:
        if absent := [lens for lens in LENSES if lens not in skeptics]:
            raise ValueError("add " + ", ".join(f"[skeptics.{lens}]" for lens in absent))
        return {lens: skeptics[lens] for lens in LENSES}


class FormField(_Strict):
    title: _Text
    holds: list[
        Literal["summary", "strengths", "weaknesses", "questions", "suggestions", "limitations", "ethics"]
    ] = Field(min_length=1)


class Point(_Strict):
    value: float
    meaning: str = ""


class Scale(_Strict):
    name: _Text
    points: list[Point] = Field(min_length=2)  # rising
    role: Literal["overall", "soundness", "confidence", "other"] = "other"
    accept_from: float | None = None  # the overall scale's lowest passing value

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        values = [point.value for point in self.points]
        if any(low >= high for low, high in pairwise(values)):
            raise ValueError(f"the points of '{self.name}' must rise")
        if self.accept_from is not None and self.accept_from not in values:
            raise ValueError(f"accept_from must be one of the points of '{self.name}'")
        return self


class VenuePack(_Strict):
    name: _Text
    aliases: list[str] = []  # other names that `--venue` takes for a shipped pack
    title: _Text
    sections: list[FormField] = Field(min_length=1)
    scales: list[Scale] = []

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not any("weaknesses" in section.holds for section in self.sections):
            raise ValueError('one section must hold "weaknesses", or the findings have no place')
        if len({scale.name for scale in self.scales}) < len(self.scales):
            raise ValueError("two scales have the same name")
        if sum(scale.role == "overall" for scale in self.scales) > 1:
            raise ValueError('only one scale can have the role "overall"')
        return self
