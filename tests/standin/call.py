"""One request, with what a script needs to answer it. A reply depends on the request alone."""

import hashlib
import random
import re
from functools import cached_property

SCRIPTS = {}
_SENTENCE = re.compile(r"\[(s\d+)\] (.*?)(?= ?\[s\d+\]|$)", re.MULTILINE)


def script(step):
    """Registers `function(call) -> fields` for a step. Fields that it leaves out are filled from the schema."""

    def register(function):
        SCRIPTS[step] = function
        return function

    return register


class Call:
    def __init__(self, body):
        self.body = body
        parts = [part for message in body["messages"] for part in _parts(message)]
        self.prompt = "\n".join(part.get("text", "") for part in parts)
        self.images = sum(part["type"] == "image_url" for part in parts)
        self.task = self.prompt.rpartition("</paper>")[2]
        self.step = re.findall(r'\{"reply": \{"step": "([^"]+)"', self.prompt)[-1]
        self.retry = "Your last reply could not be used." in self.task
        self.random = random.Random(hashlib.sha256(self.prompt.encode()).digest())

    @cached_property
    def schema(self):
        reply = self.body["response_format"]["json_schema"]["schema"]["properties"]["reply"]
        return next(s for s in reply.get("anyOf", [reply]) if s["properties"]["step"]["enum"] == [self.step])

    @cached_property
    def sentences(self):
        """Those shown, by id."""
        return dict(_SENTENCE.findall(self.prompt))

    @cached_property
    def _words(self):
        return re.findall(r"\b[a-z]{3,}\b", " ".join(self.sentences.values()) or self.prompt) or ["word"]

    def cite(self, count=2):
        ids = list(self.sentences) or list(
            dict.fromkeys(re.findall(r"\bs\d+\b", self.task.partition("\nQ: ")[2]))
        )
        return self.random.sample(ids, min(count, len(ids)))

    def text(self, tokens, end="."):
        """The paper's words in no order, four characters to a token."""
        if "a sentence or two." in self.task:
            tokens = min(tokens, 45)
        text = ""
        while len(text) < 4 * tokens:
            text += " " + self.random.choice(self._words)
        return text.strip().capitalize() + end

    def most(self, field, otherwise=2):
        """The top of the count that the task's sketch of the reply gives for a list."""
        sketch = self.task[self.task.rindex('{"reply": {"step"') :]
        start = sketch.find(f'"{field}": [')
        if start < 0:
            return otherwise
        depth = 0
        for end in range(start, len(sketch)):
            depth += {"[": 1, "]": -1}.get(sketch[end], 0)
            if sketch[end] == "]" and not depth:
                break
        count = re.match(r"\] \((?:exactly|\d+ to) (\d+)", sketch[end:])
        return int(count[1]) if count else otherwise

    def labelled(self, noun):
        """The task's items, such as "Concern c1: ...", by label."""
        return dict(re.findall(rf"^{noun} (\w[\w.]*)[^:\n]*: (.*)$", self.task, re.MULTILINE))

    def filled(self, given, schema=None, name=""):
        schema = schema or self.schema
        if schema["type"] == "object":
            given = given or {}
            return {key: self.filled(given.get(key), part, key) for key, part in schema["properties"].items()}
        if schema["type"] == "array":
            if given is None and name == "evidence":
                return self.cite()
            items = [None] * self.most(name) if given is None else given
            return [self.filled(item, schema["items"], name) for item in items]
        if given is not None:
            return given
        if "enum" in schema:
            return self.random.choice(schema["enum"])
        if schema["type"] == "string":
            return self.text(8 if name == "title" else 30)
        return self.random.random() < 0.5 if schema["type"] == "boolean" else self.random.randint(1, 3)


def chance(text):
    """A number in [0, 1) that every role derives alike from one concern's words."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) / 2**32


def _parts(message):
    content = message.get("content") or ""
    return content if isinstance(content, list) else [{"type": "text", "text": content}]
