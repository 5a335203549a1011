"""How the stand-in answers each step. Every module here is loaded."""
