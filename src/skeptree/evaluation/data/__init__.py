"""Papers with gold comments, in the layouts of the two published benchmarks."""
