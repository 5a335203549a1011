"""Opens a data set by the files that it holds."""

from pathlib import Path

from pydantic import BaseModel

from skeptree.errors import InputError
from skeptree.evaluation.data import tocbench, treereview
from skeptree.evaluation.data.files import read_json
from skeptree.evaluation.data.model import Dataset

LABELS_FILE = "labels.json"


class Labels(BaseModel):
    """Who made the gold comments. Both published benchmarks had a model draw them from people's text."""

    labels: str = "model-labelled"
    model: str = ""


def load_dataset(path: Path) -> Dataset:
    made = read_json(path / LABELS_FILE, Labels) if (path / LABELS_FILE).exists() else Labels()
    labels = f"{made.labels} ({made.model})" if made.model else made.labels
    if (path / treereview.MARKER).exists():
        dataset = treereview.load(path, labels)
    elif (path / tocbench.MARKER).exists():
        dataset = tocbench.load(path, labels)
    else:
        raise InputError(f"{path} is not a data set: it has no {treereview.MARKER} or {tocbench.MARKER}.")
    if not dataset.cases:
        raise InputError(f"{path} holds no paper with gold comments.")
    return dataset
