"""Results become tables, and tables become Markdown, CSV, HTML and plots."""
