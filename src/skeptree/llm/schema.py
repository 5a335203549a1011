"""A reply type as JSON Schema, and as the short description that the model reads after its task."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from skeptree.llm.request import Reply, Request

Schema = dict[str, Any]

_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")
_TREES: WeakKeyDictionary[type[Reply], Schema] = WeakKeyDictionary()  # some types are made for one paper


def exact_schema(request: Request[Any]) -> Schema:
    """This reply alone, with its bounds and the request's choices and counts."""
    return _object({"reply": _exact(_tree(request.reply), "", request.choices, request.counts)})


def shared_schema(request: Request[Any]) -> Schema:
    """Only the keywords that every provider takes, and the same for each member of the family."""
    members = request.family if request.reply in request.family else (request.reply,)
    options = [_portable(_tree(member)) for member in sorted(set(members), key=lambda member: member.step)]
    return _object({"reply": {"anyOf": options} if len(options) > 1 else options[0]})


def bounded(node: Schema, characters: int, items: int) -> Schema:
    """With a limit on every text and list that has none."""
    if node["type"] == "object":
        return _object({name: bounded(part, characters, items) for name, part in node["properties"].items()})
    if node["type"] == "array":
        most = max(items, node.get("minItems", 0))
        return {"maxItems": most, **node, "items": bounded(node["items"], characters, items)}
    return {**node, "maxLength": characters} if node == {"type": "string"} else node


def shape(request: Request[Any]) -> str:
    sketch = _sketch(_tree(request.reply), "", request.counts)
    brevity = " Keep each text to a sentence or two." if request.brief else ""
    return f'Answer in JSON.{brevity}\n{{"reply": {sketch}}}'


def _tree(reply: type[Reply]) -> Schema:
    if reply not in _TREES:
        _TREES[reply] = _build_tree(reply)
    return _TREES[reply]


def _build_tree(reply: type[Reply]) -> Schema:
    schema = reply.model_json_schema()
    tree = _inline(schema, schema.get("$defs", {}))
    return _object({"step": {"type": "string", "enum": [reply.step]}, **tree["properties"]})


def _inline(node: Schema, definitions: Schema) -> Schema:
    if "$ref" in node:
        # A class's docstring is for programmers; only a field's description reaches the model.
        named = definitions[node["$ref"].rpartition("/")[2]]
        node = {**named, "description": node.get("description")}
    node = dict(node)
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if "properties" in node:
        node["properties"] = {name: _inline(part, definitions) for name, part in node["properties"].items()}
    if "items" in node:
        node["items"] = _inline(node["items"], definitions)
    if "type" not in node:
        raise TypeError(f"A reply's fields have one type each, and none is optional: {node}")
    return node


def _object(properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _portable(node: Schema) -> Schema:
    if node["type"] == "object":
        return _object({name: _portable(part) for name, part in node["properties"].items()})
    if node["type"] == "array":
        return {"type": "array", "items": _portable(node["items"])}
    if node["type"] == "string" and "enum" in node:
        return {"type": "string", "enum": node["enum"]}
    return {"type": node["type"]}


def _exact(
    node: Schema, name: str, choices: Mapping[str, Sequence[str]], counts: Mapping[str, tuple[int, int]]
) -> Schema:
    if node["type"] == "object":
        return _object({key: _exact(part, key, choices, counts) for key, part in node["properties"].items()})
    exact = {key: node[key] for key in ("type", "enum", *_BOUNDS) if key in node}
    if node["type"] == "array":
        exact["items"] = _exact(node["items"], name, choices, counts)
        if name in counts:
            exact["minItems"], exact["maxItems"] = counts[name]
    elif node["type"] == "string" and choices.get(name):
        exact["enum"] = list(dict.fromkeys(choices[name]))
    return exact


def _sketch(node: Schema, name: str, counts: Mapping[str, tuple[int, int]]) -> str:
    """Names types and gives no sample text, which small models would copy as their answer."""
    about = node.get("description") or ""
    if node["type"] == "object":
        fields = (f'"{key}": {_sketch(part, key, counts)}' for key, part in node["properties"].items())
        return _noted("{" + ", ".join(fields) + "}", about)
    if node["type"] == "array":
        fewest, most = counts.get(name, (node.get("minItems", 0), node.get("maxItems")))
        notes = "; ".join(filter(None, (_how_many(fewest, most), about)))
        return _noted(f"[{_sketch(node['items'], '', counts)}]", notes)
    if "enum" in node:
        return _noted("|".join(json.dumps(value, ensure_ascii=False) for value in node["enum"]), about)
    if "minimum" in node and "maximum" in node:
        return _noted(f"{node['type']} {node['minimum']} to {node['maximum']}", about)
    return _noted("true|false" if node["type"] == "boolean" else node["type"], about)


def _how_many(fewest: int, most: int | None) -> str:
    if most is None:
        return f"{fewest} or more" if fewest else ""
    if fewest == most:
        return f"exactly {most}"
    return f"{fewest} to {most}"


def _noted(sketch: str, note: str) -> str:
    return f"{sketch} ({note})" if note else sketch
