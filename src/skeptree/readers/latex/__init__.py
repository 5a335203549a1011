"""LaTeX, read by a small interpreter: it expands macros and keeps counters, but sets no pages and runs no TeX.

Converters give up on a whole paper at one stray brace, drop unknown commands together with their text, and keep
no line numbers. Here every word keeps its file and line, and text in an unknown command stays text.
"""

from skeptree.readers.latex.read import read_latex

__all__ = ["read_latex"]
