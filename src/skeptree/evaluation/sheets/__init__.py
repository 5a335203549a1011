"""Blind sheets for human raters, and what their answers show."""
