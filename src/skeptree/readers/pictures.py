from skeptree.paper import Figure, Paper, Passage


def picture(paper: Paper, item: Figure | Passage) -> bytes | None:
    raise NotImplementedError
