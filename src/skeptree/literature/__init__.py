"""The one door to scholarly services. A query reveals the manuscript, so callers ask the user first."""

from skeptree.literature.client import Client, Service, Services, Unavailable
from skeptree.literature.close_work import CloseWork, find_close_work
from skeptree.literature.references import Lookup, look_up_references

__all__ = [
    "Client",
    "CloseWork",
    "Lookup",
    "Service",
    "Services",
    "Unavailable",
    "find_close_work",
    "look_up_references",
]
