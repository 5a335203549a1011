"""From what a model wrote to a validated reply, or to words that tell it what was wrong."""

import json
from typing import Any

from pydantic import ValidationError

from skeptree.llm.request import R, Request

MOST_PROBLEMS_SHOWN = 5


class Unusable(Exception):
    """The message is addressed to the model."""


def parse(text: str, request: Request[R]) -> R:
    # Servers that do not constrain decoding let through reasoning, code fences and a closing remark.
    answer = text if text.lstrip().startswith("{") else text.rpartition("</think>")[2]
    if not answer.strip():
        raise Unusable("It was empty.")
    try:
        wire, _ = json.JSONDecoder(strict=False).raw_decode(answer, max(answer.find("{"), 0))
    except (ValueError, RecursionError) as error:
        raise Unusable(f"It was not valid JSON: {error}.") from None
    fields = wire.get("reply", wire) if isinstance(wire, dict) else None
    if not isinstance(fields, dict):
        raise Unusable('It must be an object under the key "reply".')
    if fields.pop("step", request.reply.step) != request.reply.step:
        raise Unusable(f'Its "step" must be "{request.reply.step}".')
    return validate(_writable(fields), request)


def validate(fields: Any, request: Request[R]) -> R:
    try:
        reply = request.reply.model_validate(fields)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
        raise Unusable(" ".join(list(problems)[:MOST_PROBLEMS_SHOWN])) from None
    if request.check and (problem := request.check(reply)):
        raise Unusable(problem)
    return reply


def _writable(fields: dict[str, Any]) -> Any:
    """NaN and half a surrogate pair get through `json`, and would later stop the review being saved."""
    try:
        return json.loads(json.dumps(fields, ensure_ascii=False, allow_nan=False).encode("utf-8", "replace"))
    except ValueError:
        raise Unusable("Its numbers must be finite.") from None
