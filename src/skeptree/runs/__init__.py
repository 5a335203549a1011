"""A run's folder: its lock, journal, copy of the source, the user's marks, and progress events."""

from skeptree.runs.events import Event, Listener, NodeChanged, Note, Spent, ignore
from skeptree.runs.folder import RunFolder, write_atomically
from skeptree.runs.journal import Journal

__all__ = [
    "Event",
    "Journal",
    "Listener",
    "NodeChanged",
    "Note",
    "RunFolder",
    "Spent",
    "ignore",
    "write_atomically",
]
