"""Many papers at once, on one machine or many."""

from skeptree.batch.estimate import estimate_batch
from skeptree.batch.outcome import Batch, Outcome
from skeptree.batch.run import run_batch, run_batch_async

__all__ = ["Batch", "Outcome", "estimate_batch", "run_batch", "run_batch_async"]
