"""The three benchmarks. Each can write its papers, run on them, and score run folders made elsewhere."""
