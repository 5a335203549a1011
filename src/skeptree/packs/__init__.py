"""Fields and venues as data: the shipped TOML files, and the user's own."""

from skeptree.packs.loading import load_field, load_venue, shipped_fields, shipped_venues
from skeptree.packs.model import LENSES, Brief, FieldPack, FormField, Lens, Point, Scale, VenuePack

__all__ = [
    "LENSES",
    "Brief",
    "FieldPack",
    "FormField",
    "Lens",
    "Point",
    "Scale",
    "VenuePack",
    "load_field",
    "load_venue",
    "shipped_fields",
    "shipped_venues",
]
