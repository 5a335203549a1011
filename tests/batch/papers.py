"""Tiny papers, each different from the others."""

TEXT = """# {title}

## Abstract

We sort {count} lists with a new pivot rule. It is twice as fast as the usual rule.

## Method

The pivot is the median of five items. We timed one run on one machine.

## Results

The new rule took {count} ms, and the usual rule took longer.
"""


def write_paper(path, number=1, title=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TEXT.format(title=title or f"Pivot rule {number}", count=100 + number), "utf-8")
    return path


def write_papers(folder, count):
    for number in range(count):
        write_paper(folder / f"p{number:04}.md", number)
    return folder
