"""Reads a PDF into a `Paper`."""

from skeptree.readers.pdf.crop import crop_png
from skeptree.readers.pdf.read import read_pdf

__all__ = ["crop_png", "read_pdf"]
