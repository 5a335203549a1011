import asyncio
from types import SimpleNamespace

import skeptree
from skeptree.methods.questions.chunks import Chunks
from skeptree.settings import Settings
from tests.methods.script import long_draft


def best_chunks(draft, questions, ranker):
    async def losses(pairs):
        # Surprised by everything but a question about trees after the chunk on seeds.
        return [1.0 if "random seeds" in text and "trees" in question else 5.0 for text, question in pairs]

    draft.write_text(long_draft())
    raiser = SimpleNamespace(facts=SimpleNamespace(likelihoods=True), losses=losses)
    job = SimpleNamespace(paper=skeptree.read(draft), settings=Settings.load(ranker=ranker), raiser=raiser)
    ranked = asyncio.run(Chunks(job).best_for(questions))
    return [" ".join(sentence.text for sentence in chunks[0]) for chunks in ranked]


def test_bm25_finds_the_appendix_and_leaves_out_the_references(draft):
    (best,) = best_chunks(draft, ["How many random seeds?"], "bm25")
    assert "five random seeds" in best
    assert "Optimal brain damage" not in best


def test_perplexity_ranks_when_the_model_gives_likelihoods(draft):
    other, trees = best_chunks(draft, ["What of hedges?", "What of trees?"], "auto")
    assert "five random seeds" in trees
    assert "five random seeds" not in other
