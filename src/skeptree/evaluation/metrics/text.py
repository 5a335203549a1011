"""Metrics on the words themselves: quotes against the paper, and a written review against reviewers'."""

from collections.abc import Sequence

import numpy as np

from skeptree.errors import InputError
from skeptree.evaluation.metrics.semantic import Vectors, best_cosines

ROUGE_KINDS = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
BERTSCORE_ENCODER = "FacebookAI/roberta-large"
# The layers that BERTScore's authors chose. Any other encoder is read at its last layer.
_LAYERS = {"roberta-large": 17, "roberta-base": 10, "distilbert-base-uncased": 5}
_WINDOW_TOKENS = 512
_OPENING = 80  # the published test tries 200 characters and then 80, which comes to trying 80


def verbatim_rate(quotes: Sequence[str], paper: str) -> float | None:
    """None where nothing was quoted."""
    text = " ".join(paper.split())
    openings = [" ".join(quote.split())[:_OPENING] for quote in quotes if quote.strip()]
    return sum(opening in text for opening in openings) / len(openings) if openings else None


def rouge(candidate: str, references: Sequence[str]) -> dict[str, float]:
    """F against the closest reference, with stemming."""
    from rouge_score.rouge_scorer import RougeScorer

    scores = RougeScorer(list(ROUGE_KINDS), use_stemmer=True).score_multi(list(references), candidate)
    return {name: float(scores[kind].fmeasure) for kind, name in ROUGE_KINDS.items()}


class BertScorer:
    """Reads a long text in windows. The BERTScore packages cut it at 512 tokens: half a review."""

    def __init__(self, name: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModel.from_pretrained(name).eval()
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the encoder {name}: {error}") from None
        self._layer = _LAYERS.get(name.rpartition("/")[2], -1)
        self._references: dict[str, Vectors] = {}

    def __call__(self, candidate: str, references: Sequence[str]) -> float:
        """F against the closest reference."""
        # Methods are scored in turn on one paper, so the last paper's references are worth keeping.
        self._references = {
            text: self._references[text] if text in self._references else self._tokens(text)
            for text in references
        }
        tokens = self._tokens(candidate)
        return max(best_cosines(tokens, reference).f1 for reference in self._references.values())

    def _tokens(self, text: str) -> Vectors:
        import torch

        windows = self._tokenizer(
            text,
            max_length=_WINDOW_TOKENS,
            truncation=True,
            return_overflowing_tokens=True,
            return_special_tokens_mask=True,
        )
        states = []
        with torch.inference_mode():
            for ids, special in zip(windows["input_ids"], windows["special_tokens_mask"], strict=True):
                layers = self._model(torch.tensor([ids]), output_hidden_states=True).hidden_states
                states.append(layers[self._layer][0][torch.tensor(special) == 0])
        return np.asarray(torch.nn.functional.normalize(torch.cat(states).double(), dim=1).numpy())
