"""What a language model decides in an evaluation. It is never told which method wrote a text."""
