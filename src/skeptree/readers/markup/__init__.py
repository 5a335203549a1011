"""Markdown, Word, JATS and web pages. Each becomes an HTML tree, and one walk over that tree finds the passages."""
