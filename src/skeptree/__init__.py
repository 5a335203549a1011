"""Skeptree reviews a scientific paper before its reviewers do."""
