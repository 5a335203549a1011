"""The short steps that a small model is given."""

import re

from tests.standin.call import script


@script("found")
def found(call):
    return {"evidence": call.cite(2)}


@script("examined")
def examined(call):
    answers = re.search(r"^Answer with one of: (.*)\.$", call.task, re.MULTILINE)[1].split("; ")
    return {"answer": call.random.choice(answers)}
