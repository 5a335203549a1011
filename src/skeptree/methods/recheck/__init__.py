"""A revised draft against the review of an earlier one."""

from skeptree.methods.recheck.changes import Changes, compare
from skeptree.methods.recheck.pipeline import FAMILY, run_recheck, unchanged

__all__ = ["FAMILY", "Changes", "compare", "run_recheck", "unchanged"]
