"""The formulas. Nothing here calls a language model."""
