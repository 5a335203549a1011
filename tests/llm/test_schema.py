import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from skeptree.llm import Reply, Request
from skeptree.llm.parsing import Unusable, parse
from skeptree.llm.schema import exact_schema, shape, shared_schema
from tests.llm.wire import GOOD, Other, Rate, rating


class Point(BaseModel):
    """Not for the model."""

    title: str = Field(description="a few words")
    kind: Literal["major", "minor"]
    evidence: list[str] = Field(description="sentence ids")


class Points(Reply):
    step = "points"
    points: list[Point]
    sure: bool


LISTING = Request(Points, "", choices={"evidence": ["s1", "s2"]}, counts={"points": (1, 3)})


def test_the_exact_schema_has_choices_and_counts_at_any_depth():
    points = exact_schema(LISTING)["properties"]["reply"]["properties"]["points"]
    assert (points["minItems"], points["maxItems"]) == (1, 3)
    assert points["items"]["required"] == ["title", "kind", "evidence"]
    assert points["items"]["properties"]["evidence"]["items"] == {"type": "string", "enum": ["s1", "s2"]}
    assert "$ref" not in json.dumps(exact_schema(LISTING))


def test_the_shared_schema_is_the_same_for_a_whole_family_and_portable():
    one = shared_schema(Request(Points, "", family=(Rate, Points), choices={"evidence": ["s1"]}))
    assert json.dumps(one) == json.dumps(shared_schema(rating(family=(Points, Rate))))

    def check(node):
        assert set(node) <= {
            "type",
            "properties",
            "required",
            "additionalProperties",
            "items",
            "enum",
            "anyOf",
        }
        if "properties" in node:
            assert node["required"] == list(node["properties"]) and node["additionalProperties"] is False
        items = [node["items"]] if "items" in node else []
        for part in [*node.get("properties", {}).values(), *node.get("anyOf", []), *items]:
            check(part)

    check(one)
    assert one["type"] == "object" and json.dumps(one).count("anyOf") == 1


def test_a_reply_outside_the_family_goes_alone():
    assert "anyOf" not in json.dumps(shared_schema(Request(Other, "", family=(Rate, Points))))


def test_the_shape_is_compact():
    assert shape(LISTING) == (
        'Answer in JSON.\n{"reply": {"step": "points", "points": [{"title": string (a few words), '
        '"kind": "major"|"minor", "evidence": [string] (sentence ids)}] (1 to 3), "sure": true|false}}'
    )


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"Here it is:\n```json\n{GOOD}\n```\nI hope {{this}} helps.",
        f'<think>perhaps {{"score": 1}}</think>\n{GOOD}',
        '{"score": 3, "why": "thin"}',
    ],
)
def test_replies_of_unconstrained_servers_are_read(text):
    assert parse(text, rating()) == Rate(score=3, why="thin")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" ", "empty"),
        ("[1]", "object"),
        (GOOD[:-5], "not valid JSON"),
        (GOOD.replace("3", "99"), "score: Input should be less than or equal to 5"),
        (GOOD.replace("3", "NaN"), "finite"),
        (GOOD.replace("rate", "other"), 'must be "rate"'),
    ],
)
def test_a_bad_reply_says_what_is_wrong(text, complaint):
    with pytest.raises(Unusable, match=complaint):
        parse(text, rating())


def test_half_a_surrogate_pair_can_still_be_saved():
    assert parse(GOOD.replace("thin", r"\ud83d"), rating()).model_dump_json() == '{"score":3,"why":"?"}'


def test_the_reviews_own_family_is_within_every_providers_limits():
    from skeptree.methods.pipeline import POOLED_FAMILY

    def walk(node, depth):
        yield node, depth
        for part in node.get("anyOf", []):
            yield from walk(part, depth)
        for part in [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
            yield from walk(part, depth + 1)

    nodes = list(walk(shared_schema(Request(POOLED_FAMILY[0], "", family=POOLED_FAMILY)), 1))
    assert len({member.step for member in POOLED_FAMILY}) == len(POOLED_FAMILY)
    assert max(depth for _, depth in nodes) <= 10  # OpenAI's limits, then Anthropic's on unions
    assert len(nodes) <= 5000 and sum(len(node.get("enum", [])) for node, _ in nodes) <= 1000
    assert sum("anyOf" in node for node, _ in nodes) <= 16
