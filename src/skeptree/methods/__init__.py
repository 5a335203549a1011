"""The ways of reviewing a paper. `pipeline.py` is the place to start reading."""
