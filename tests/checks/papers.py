"""Small papers built from blocks, so that a check is tested apart from the readers."""

from skeptree.paper import Block, Document, assemble


def paper_of(*blocks, format="markdown", gaps=(), **document):
    blocks = [Block("paragraph", block) if isinstance(block, str) else block for block in blocks]
    return assemble(
        "A study", blocks, Document(name="paper", format=format, sha256="0", **document), gaps=gaps
    )


def caption(label, text="What was measured.", **more):
    kind = "table" if "tab" in label.lower() else "figure"
    return Block("caption", f"{label}: {text}", caption_of=kind, label=label, **more)


def references(*entries):
    return [Block("heading", "References"), *(Block("reference", entry) for entry in entries)]
